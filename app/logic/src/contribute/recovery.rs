//! Decides what happens to a batch of pictures when the upload of one fails.

use crate::wall::retry::retry_delay_ms;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recovery {
    /// The cause will pass, so the same picture is sent again after this many milliseconds.
    RetryAfter(f64),
    /// Uploads are paused or the access link was replaced. The wall's settings show when that ends.
    Hold,
    /// Only this picture is at fault. It stays in the draft, and the others are sent.
    Skip,
    /// Every other picture would fail too, until the contributor or the wall's owner acts.
    Stop,
}

impl Recovery {
    /// `status` is 0 if there was no response. `failures` counts this picture's failed uploads.
    pub fn choose(status: u16, code: &str, retry_after_s: Option<u32>, failures: u32) -> Self {
        let backoff = retry_delay_ms(failures);
        match (status, code) {
            (_, "paused" | "private") => Self::Hold,
            (_, "text_too_long" | "bad_text" | "bad_link" | "not_asked_for") => Self::Stop,
            (413 | 415 | 422, _) | (_, "internal" | "too_many_copies") => Self::Skip,
            // A success that cannot be read is the sign-in page of a venue's Wi-Fi.
            (0..400 | 408 | 429 | 500.., _) => Self::RetryAfter(
                retry_after_s.map_or(backoff, |seconds| backoff.max(f64::from(seconds) * 1000.0)),
            ),
            _ => Self::Stop,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Recovery::*, *};

    #[test]
    fn a_bad_network_is_retried_more_and_more_slowly() {
        for status in [0, 200, 408, 502] {
            assert_eq!(Recovery::choose(status, "", None, 1), RetryAfter(500.0));
            assert_eq!(Recovery::choose(status, "", None, 900), RetryAfter(8000.0));
        }
    }

    #[test]
    fn a_rate_limit_is_waited_out_but_a_pause_may_end_sooner_than_the_server_says() {
        assert_eq!(Recovery::choose(429, "rate_limited", Some(90), 1), RetryAfter(90_000.0));
        assert_eq!(Recovery::choose(503, "paused", Some(600), 1), Hold);
    }

    #[test]
    fn only_a_refusal_that_applies_to_every_picture_stops_the_batch() {
        for (status, code) in
            [(422, "blocked"), (413, ""), (429, "too_many_copies"), (500, "internal")]
        {
            assert_eq!(Recovery::choose(status, code, None, 1), Skip);
        }
        for (status, code) in [(409, "wall_full"), (403, "banned"), (422, "bad_link")] {
            assert_eq!(Recovery::choose(status, code, Some(60), 1), Stop);
        }
    }
}
