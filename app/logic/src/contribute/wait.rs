//! Rounds the usual wait for review, so that it does not read as a promise.

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoundedWait {
    AFewMinutes,
    /// A multiple of five.
    Minutes(u64),
    Hours(u64),
    Days(u64),
}

impl RoundedWait {
    pub fn of(seconds: u64) -> Self {
        let rounded = |unit: u64| seconds.saturating_add(unit / 2) / unit;
        if seconds < 5 * MINUTE {
            Self::AFewMinutes
        } else if seconds < 50 * MINUTE {
            Self::Minutes(5 * rounded(5 * MINUTE))
        } else if seconds < 20 * HOUR {
            Self::Hours(rounded(HOUR))
        } else {
            Self::Days(rounded(DAY))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{RoundedWait::*, *};

    #[test]
    fn a_wait_is_rounded_to_a_unit_that_suits_it() {
        for (seconds, rounded) in [
            (0, AFewMinutes),
            (299, AFewMinutes),
            (300, Minutes(5)),
            (23 * MINUTE, Minutes(25)),
            (50 * MINUTE, Hours(1)),
            (170 * MINUTE, Hours(3)),
            (20 * HOUR, Days(1)),
            (61 * HOUR, Days(3)),
        ] {
            assert_eq!(RoundedWait::of(seconds), rounded);
        }
    }
}
