//! The folders of the build machine, which a snapshot and a report leave out because they get passed on.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::run::Training;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Turns each absolute path of one cache into a path from the folder that they have in common.
pub(crate) struct BuildFolders {
    /// By top folder: the common folder of the paths below it, and what stands in its place.
    common: BTreeMap<String, (String, String)>,
}

impl BuildFolders {
    pub fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut common = BTreeMap::<String, (String, String)>::new();
        let (absolute, others): (Vec<_>, Vec<_>) =
            paths.partition(|path| absolute_part(path).is_some());
        // Jars from different places may have the same name, so all places but the first get a number.
        let mut origins = usize::from(others.iter().any(|path| path.ends_with(".jar")));
        for path in absolute.into_iter().filter_map(absolute_part) {
            let (folder, _) = common.entry(top_folder(path).into()).or_insert_with(|| {
                origins += 1;
                (
                    path.into(),
                    if origins == 1 { String::new() } else { format!("folder-{origins}/") },
                )
            });
            let mut folders = folders_of(path).rev();
            *folder = folders.find(|it| folder.starts_with(it)).unwrap_or_default().into();
        }
        Self { common }
    }

    pub fn is_empty(&self) -> bool {
        self.common.is_empty()
    }

    pub fn shorten(&self, path: &str) -> Option<String> {
        let path = absolute_part(path)?;
        let known = self.common.get(top_folder(path));
        let below = known
            .and_then(|(folder, stand_in)| Some([stand_in, path.strip_prefix(folder)?].concat()));
        Some(below.unwrap_or_else(|| without_folder(path).into()))
    }
}

/// The JVM puts the folder of a jar before an absolute entry of that jar's `Class-Path`, so one can start midway.
fn absolute_part(path: &str) -> Option<&str> {
    let path = path.rsplit_once("file:").map_or(path, |(_, rest)| rest);
    let path = path.rfind("//").map_or(path, |at| &path[at + 1..]);
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    (has_drive || path.starts_with(SEPARATORS)).then_some(path)
}

/// Each with its closing separator, from the root down.
fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let path = path.trim_end_matches(SEPARATORS);
    path.match_indices(SEPARATORS).map(|(at, _)| &path[..=at])
}

/// Paths that have only the root in common would keep all their folders, so each top folder is taken on its own.
fn top_folder(path: &str) -> &str {
    folders_of(path).take(2).last().unwrap_or_default()
}

/// For a path or a URL that a log gives. A relative one stays as it is.
pub(crate) fn without_folder(path: &str) -> &str {
    if absolute_part(path).is_some() || path.contains(":/") { file_name(path) } else { path }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).find(|part| !part.is_empty()).unwrap_or(path)
}

impl Training {
    fn source_names(&self) -> impl Iterator<Item = &str> {
        let listed = self.sources.iter().flat_map(|it| &it.list).map(|it| it.source.as_deref());
        let of_classes = self.contents.iter().flat_map(|it| &it.classes).map(|it| it.source());
        listed.chain(of_classes.filter(|_| self.sources.is_none())).flatten()
    }

    pub(crate) fn has_build_folders(&self) -> bool {
        self.source_names().any(|path| absolute_part(path).is_some())
    }

    /// Without build folders. It is copied only if it has any.
    pub(crate) fn to_shown(&self) -> Cow<'_, Self> {
        if self.has_build_folders() {
            Cow::Owned(self.clone().without_build_folders())
        } else {
            Cow::Borrowed(self)
        }
    }

    pub(crate) fn without_build_folders(mut self) -> Self {
        if !self.has_build_folders() {
            return self;
        }
        let folders = BuildFolders::of(self.source_names());
        let (list, main) = self.sources.as_mut().map(|it| (&mut it.list, &mut it.main)).unzip();
        let classes = self.contents.iter_mut().flat_map(|it| &mut it.classes);
        let paths = (list.into_iter().flatten().flat_map(|it| &mut it.source))
            .chain(main.into_iter().flatten().map(|it| &mut it.source))
            .chain(classes.flat_map(|it| &mut it.source))
            .chain(self.jars.list.iter_mut().map(|it| &mut it.path));
        for path in paths {
            if let Some(short) = folders.shorten(path) {
                *path = Arc::from(short);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_path_starts_at_the_folder_that_it_shares_with_others() {
        for (paths, expected) in [
            ("/ci/shop/app.jar", "app.jar"),
            (
                "/ci/shop/app.jar /ci/shop/lib/a.jar /ci/shop/classes/ java.base",
                "app.jar lib/a.jar classes/ java.base",
            ),
            ("/ci/shop/app.jar /ci/shop2/app.jar", "shop/app.jar shop2/app.jar"),
            ("/ci/shop/a.jar /home/ci/.m2/a.jar /a.jar", "a.jar folder-2/a.jar folder-3/a.jar"),
            ("a.jar /opt/ci/a.jar", "a.jar folder-2/a.jar"),
            (
                "./app.jar .//ci/lib/a.jar file:/ci/lib/b.jar",
                "./app.jar folder-2/a.jar folder-2/b.jar",
            ),
            (r"C:\ci\shop\app.jar C:\ci\shop\lib\a.jar", r"app.jar lib\a.jar"),
        ] {
            let folders = BuildFolders::of(paths.split(' '));
            let short = paths.split(' ').map(|it| folders.shorten(it).unwrap_or(it.into()));
            assert_eq!(Vec::from_iter(short).join(" "), expected);
        }
    }
}
