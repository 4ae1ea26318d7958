//! The attributes of a jar's manifest.

use std::io::{Read, Seek};

use super::text;

/// The JVM's own limit for a signed manifest.
const MAX_BYTES: u64 = 16_000_000;

pub(crate) fn class_path_of(jar: impl Read + Seek) -> Option<Vec<String>> {
    let mut archive = zip::ZipArchive::new(jar).ok()?;
    let bytes =
        text::read_limited(archive.by_name("META-INF/MANIFEST.MF").ok()?, MAX_BYTES).ok()?;
    Some(class_path_in(&bytes))
}

pub(crate) fn class_path_in(manifest: &[u8]) -> Vec<String> {
    let urls = attribute(manifest, "Class-Path").unwrap_or_default();
    urls.split_ascii_whitespace().map(String::from).collect()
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
