//! The digests by which an image names its parts.

use std::fmt::Write;
use std::io::{self, Read};

use serde::Deserialize;
use sha2::digest::DynDigest;
use sha2::{Sha256, Sha512};

use crate::deployment::error::BadImage;
use crate::error::Result;

/// Such as `sha256:9f86…`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "String")]
pub(super) struct Digest(String);

/// One of SHA-512 has 135 characters. What is longer names no part, and is not kept whole.
impl From<String> for Digest {
    fn from(text: String) -> Self {
        Self(text.chars().take(200).collect())
    }
}

impl Digest {
    /// A Docker archive names a configuration by its digest, unless Jib wrote it.
    pub fn in_file_name(path: &str) -> Option<Self> {
        let hex = path.trim_end_matches(".json").rsplit(['/', ':']).next()?;
        let is_sha256 = hex.len() == 64 && hex.bytes().all(|it| it.is_ascii_hexdigit());
        is_sha256.then(|| Self(format!("sha256:{hex}")))
    }

    /// Where an OCI layout keeps the part.
    pub fn path(&self) -> String {
        format!("blobs/{}", self.0.replacen(':', "/", 1))
    }

    /// Passes a stream on, and hashes it on the way.
    pub fn checker<R>(&self, stream: R) -> Result<Checker<'_, R>> {
        let (algorithm, _) = self.0.split_once(':').unwrap_or_default();
        let hasher: Box<dyn DynDigest> = match algorithm {
            "sha256" => Box::new(Sha256::default()),
            "sha512" => Box::new(Sha512::default()),
            _ => return Err(BadImage::UnknownDigest(self.0.clone()).into()),
        };
        Ok(Checker { stream, hasher, algorithm, stated: self })
    }
}

pub(super) struct Checker<'a, R> {
    stream: R,
    hasher: Box<dyn DynDigest>,
    algorithm: &'a str,
    stated: &'a Digest,
}

impl<R> Checker<'_, R> {
    /// Compares what has been read with the stated digest.
    pub fn finish(self) -> Result<()> {
        let mut actual = format!("{}:", self.algorithm);
        self.hasher.finalize().iter().for_each(|byte| _ = write!(actual, "{byte:02x}"));
        match actual == self.stated.0 {
            true => Ok(()),
            false => Err(BadImage::WrongDigest { stated: self.stated.0.clone(), actual }.into()),
        }
    }
}

impl<R: Read> Read for Checker<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.stream.read(buffer)?;
        self.hasher.update(&buffer[..bytes]);
        Ok(bytes)
    }
}
