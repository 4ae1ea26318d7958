//! The compression of a file or a layer. Its first bytes tell, since a name or a media type can be wrong.

use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

use super::error::BadFile;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Packing {
    Plain,
    Gzip,
    Zstd,
}

impl Packing {
    pub fn of(head: &[u8]) -> Self {
        match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // The second is a frame to skip, which some tools put first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            _ => Self::Plain,
        }
    }

    pub fn unpack<'a>(self, packed: impl BufRead + 'a) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Plain => Box::new(packed),
            Self::Gzip => Box::new(MultiGzDecoder::new(packed)),
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                /// As much as `zstd --long=30` asks for. Memory is only taken as the data fills it.
                const MAX_WINDOW_LOG: u32 = 30;
                let mut decoder = zstd::Decoder::with_buffer(packed).map_err(Error::unreadable)?;
                decoder.window_log_max(MAX_WINDOW_LOG).map_err(Error::unreadable)?;
                Box::new(decoder)
            }
            #[cfg(not(feature = "zstd"))]
            Self::Zstd => return Err(BadFile::Zstd.into()),
        })
    }

    /// For an error that reading from `unpack` gave.
    pub fn error(self, error: io::Error) -> Error {
        match self {
            _ if error.kind() == io::ErrorKind::OutOfMemory => Error::unreadable(error),
            Self::Plain => Error::unreadable(error),
            Self::Gzip => BadFile::Packed("gzip", error).into(),
            Self::Zstd => BadFile::Packed("zstd", error).into(),
        }
    }
}

pub(crate) fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}
