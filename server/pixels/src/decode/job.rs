//! A pending decode: the file's header has been read and checked, but its pixels have not.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{error::Error, request::Decoded};

/// The time limit for a child process: enough for the largest photograph on a busy machine.
pub(crate) const TIMEOUT_SECONDS: u64 = 60;

/// The memory that a decoder may allocate for profiles, text and row buffers, on top of the
/// estimate from the header.
pub(crate) const METADATA_BYTES: u64 = 16 << 20;

/// The memory that decoding needs, not counting the file itself.
#[derive(Clone, Copy)]
pub(crate) enum DecodeCost {
    /// The number of bytes is known from the header.
    Exact(u64),
    /// The header does not bound the cost, so a child process decodes the file under these limits.
    /// Any legitimate file fits within them.
    Capped { bytes: u64, seconds: u64 },
}

pub(crate) struct DecodeJob<'a> {
    pub cost: DecodeCost,
    work: Box<dyn FnOnce() -> Result<Decoded, Error> + 'a>,
}

impl<'a> DecodeJob<'a> {
    pub(crate) fn new(
        cost: DecodeCost,
        work: impl FnOnce() -> Result<Decoded, Error> + 'a,
    ) -> Self {
        Self { cost, work: Box::new(work) }
    }

    pub(crate) fn run(self) -> Result<Decoded, Error> {
        catch_panic(self.work)
    }
}

/// Runs `work`, and reports a panic as a damaged file. Decoders share no state that a panic could
/// leave inconsistent.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Damaged))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoder_that_panics_costs_one_file() {
        let outcome = DecodeJob::new(DecodeCost::Exact(0), || panic!("a decoder's bug")).run();
        assert_eq!(outcome.unwrap_err().code(), "damaged_picture");
    }
}
