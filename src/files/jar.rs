//! A jar, and the attributes of its manifest.

use std::io::{Read, Seek};

use super::typed;

/// The JVM's own limit for a signed manifest.
const MAX_BYTES: u64 = 16_000_000;
/// The limit for all the `Class-Path` attributes of a launch together.
pub(crate) const MAX_ENTRIES: usize = 10_000;

/// Past this, the rest of a jar's classes are not searched.
const MAX_SEARCHED_BYTES: u64 = 256 << 20;

pub(crate) struct Jar<R>(zip::ZipArchive<R>);

impl<R: Read + Seek> Jar<R> {
    pub fn open(file: R) -> Option<Self> {
        zip::ZipArchive::new(file).ok().map(Self)
    }

    /// Empty if it has none.
    pub fn manifest(&mut self) -> Vec<u8> {
        let entry = self.0.by_name("META-INF/MANIFEST.MF").ok();
        entry.and_then(|it| typed::read_limited(it, MAX_BYTES).ok()).unwrap_or_default()
    }

    pub fn has_module_info(&self) -> bool {
        self.0
            .file_names()
            .flatten()
            .any(|name| name.rsplit('/').next() == Some("module-info.class"))
    }

    /// `path` is spelled `a/B.class`. A multi-release jar may have it only for some releases.
    pub fn has_class_file(&self, path: &str) -> bool {
        self.0
            .file_names()
            .flatten()
            .any(|name| name == path || below_versions(&name) == Some(path))
    }

    pub fn entry_names(&self) -> Vec<String> {
        self.0.file_names().flatten().map(String::from).collect()
    }

    /// The offset and the size of an entry that is stored as it is, as a nested jar must be.
    pub fn stored_entry(&mut self, name: &str) -> Option<(u64, u64)> {
        let entry = self.0.by_name(name).ok()?;
        let is_stored = entry.compression() == zip::CompressionMethod::Stored;
        Some((entry.data_start().filter(|_| is_stored)?, entry.size()))
    }

    /// For each name, whether some class has it among its constants.
    pub fn mentions<const N: usize>(&mut self, names: [&str; N]) -> [bool; N] {
        let (mut found, mut left, mut class) = ([false; N], MAX_SEARCHED_BYTES, Vec::new());
        for index in 0..self.0.len() {
            let Some(entry) = self
                .0
                .by_index(index)
                .ok()
                .filter(|it| it.name().is_ok_and(|name| name.contains(".class")))
            else {
                continue;
            };
            class.clear();
            let _ = entry.take(left.min(MAX_BYTES)).read_to_end(&mut class);
            left -= class.len() as u64;
            for (is_found, name) in found.iter_mut().zip(names) {
                *is_found |= memchr::memmem::find(&class, name.as_bytes()).is_some();
            }
        }
        found
    }
}

/// Each entry once, however often it is named.
pub(crate) fn class_path_in(manifest: &[u8]) -> Vec<String> {
    let urls = attribute(manifest, "Class-Path").unwrap_or_default();
    let mut seen = foldhash::HashSet::default();
    // One more than a launch may have is enough to refuse it.
    urls.split_ascii_whitespace()
        .filter(|&url| seen.insert(url))
        .take(MAX_ENTRIES + 1)
        .map(String::from)
        .collect()
}

/// A line that starts with a space goes on from the one before, and an empty one ends the main section.
pub(crate) fn attribute(manifest: &[u8], wanted: &str) -> Option<String> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    let stored = manifest.split(|&byte| byte == b'\n');
    let stored =
        stored.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&it| it == b'\r'));
    for line in stored.take_while(|line| !line.is_empty()) {
        match (line.strip_prefix(b" "), lines.last_mut()) {
            (Some(more), Some(last)) => last.extend(more),
            _ => lines.push(line.into()),
        }
    }
    lines.iter().rev().find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let (name, value) = line.split_once(": ")?;
        name.eq_ignore_ascii_case(wanted).then(|| value.trim().to_owned())
    })
}

/// The path that an entry of a multi-release jar stands in for.
pub(crate) fn below_versions(entry: &str) -> Option<&str> {
    Some(entry.strip_prefix("META-INF/versions/")?.split_once('/')?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_only_the_main_section_counts() {
        for end in ["\n", "\r\n", "\r"] {
            let manifest = "A: b\nclass-path: a.jar li\n b/c.jar\n\nName: x\nClass-Path: no.jar\n";
            assert_eq!(
                class_path_in(manifest.replace('\n', end).as_bytes()),
                ["a.jar", "lib/c.jar"]
            );
        }
    }
}
