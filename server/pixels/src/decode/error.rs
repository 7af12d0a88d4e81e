use std::fmt;

use serde::{Deserialize, Serialize};
use tilewall_shared::refusal::Refusal;

/// The reason why a file could not be decoded. Errors from the decoding libraries are reduced to
/// these cases, because the message is shown to users, as the matching [`Refusal`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Error {
    NotAPicture,
    /// The named format is not supported at all.
    Unsupported(String),
    /// The named format is supported, but this file uses a variant of it that is not.
    RareKind(String),
    Damaged,
    FileTooLarge {
        limit: u64,
    },
    TooManyPixels {
        width: u32,
        height: u32,
        limit: u32,
    },
    /// The frames have more than this many megapixels in all.
    AnimationTooLarge {
        limit: u32,
    },
    TooMuchMemory {
        limit: u64,
    },
    TooSlow {
        seconds: u64,
    },
    EmptyCrop,
    /// The child process could not be run, for the given cause, which should be logged. This is the
    /// only error that is not the file's fault.
    NoChild(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoChild(cause) => {
                write!(f, "The process that decodes this format could not be run: {cause}")
            }
            _ => Refusal::from(self.clone()).fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::NotAPicture => Self::NotAPicture,
            Error::Unsupported(format) => Self::UnsupportedFormat { format },
            Error::RareKind(format) => Self::RareKindOfFormat { format },
            Error::Damaged => Self::DamagedPicture,
            Error::FileTooLarge { limit } => Self::FileTooLarge { megabytes: megabytes(limit) },
            Error::TooManyPixels { width, height, limit } => {
                Self::TooManyPixels { width, height, limit }
            }
            Error::AnimationTooLarge { limit } => Self::AnimationTooLarge { limit },
            Error::TooMuchMemory { limit } => Self::TooMuchMemory { megabytes: megabytes(limit) },
            Error::TooSlow { seconds } => Self::TooSlowToDecode { seconds },
            Error::EmptyCrop => Self::EmptyCrop,
            Error::NoChild(_) => Self::DecoderUnavailable,
        }
    }
}

impl From<crate::EncodeError> for Error {
    fn from(error: crate::EncodeError) -> Self {
        Self::NoChild(error.to_string())
    }
}

impl Error {
    pub fn code(&self) -> &'static str {
        Refusal::from(self.clone()).code()
    }
}

/// Formats a limit as the operator probably wrote it: in units of 2²⁰ bytes if it is a whole number
/// of those, and otherwise in units of 10⁶.
fn megabytes(bytes: u64) -> String {
    match bytes % (1 << 20) {
        0 => (bytes >> 20).to_string(),
        _ => (bytes as f64 / 1e6).to_string(),
    }
}
