//! The layouts in `formats/layouts/`: one for each header, and variants of those for other builds.

use serde::Deserialize;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

/// One of those files.
#[derive(Clone, Copy)]
pub(crate) struct BuiltIn {
    /// Its file's name. A variant's is that of the layout which it extends, a dash and more.
    pub key: &'static str,
    pub toml: &'static str,
    pub index: usize,
}

impl BuiltIn {
    pub const COUNT: usize = FILES.len();

    pub fn all() -> impl Iterator<Item = Self> {
        FILES.iter().enumerate().map(|(index, &(key, toml))| Self { key, toml, index })
    }

    pub fn bases() -> impl Iterator<Item = Self> {
        Self::all().filter(|layout| !layout.key.contains('-'))
    }

    pub fn variants(self) -> impl Iterator<Item = Self> {
        Self::all()
            .filter(move |it| it.key.split_once('-').is_some_and(|(base, _)| base == self.key))
    }

    /// Whether it names the platform, such as `windows-amd64`.
    pub fn is_meant_for(self, platform: &str) -> bool {
        #[derive(Deserialize)]
        struct Head {
            #[serde(default)]
            platforms: Vec<String>,
        }
        let head: Head = toml::from_str(self.toml).expect("a test parses each one");
        head.platforms.iter().any(|start| platform.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_base_has_its_own_header_and_its_variants_share_it() {
        let header =
            |layout: BuiltIn| (layout.layout().header.version, layout.layout().header.size);
        assert_eq!(
            BuiltIn::bases().map(header).collect::<BTreeSet<_>>().len(),
            BuiltIn::bases().count()
        );
        for base in BuiltIn::bases() {
            assert!(
                base.variants()
                    .all(|it| header(it) == header(base) && !it.is_meant_for("linux-amd64"))
            );
        }
        assert_eq!(
            BuiltIn::bases().map(|base| 1 + base.variants().count()).sum::<usize>(),
            FILES.len()
        );
    }
}
