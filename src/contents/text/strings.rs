//! The strings in a cache, and how many of them the training run left.

use std::collections::BTreeMap;
use std::io;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::cache::{HeapString, StringOrigin};
use crate::contents::lists::StringList;
use crate::output::{Columns, Csv, Page, Report, counted};
use crate::training::file_name;

const ORIGINS: [(StringOrigin, &str); 5] = [
    (StringOrigin::Training, "Left by the training run"),
    (StringOrigin::Path, "Paths of the build machine"),
    (StringOrigin::Jdk, "From the JDK's own set-up"),
    (StringOrigin::Manifest, "From the manifests of jars"),
    (StringOrigin::Class, "Constants and names of classes"),
];
/// A folder with more files than this gets one line.
const MAX_FILES_SHOWN: usize = 3;
const NO_HEAP: &str = "This file has no archived heap, so it holds no Java strings.";
const OTHER_TEXT: &str = "The class path, the module options and the classes' own text are in the file too. [[no_text]] searches all of it.";
const REMEDY: &str = "To keep what training interned out of the file, train and assemble with -XX:+UnlockDiagnosticVMOptions -XX:+AOTStreamableObjects.";

/// For the summary and the page, which never show the text.
pub(crate) fn left_by_training(count: Option<usize>) -> String {
    match count {
        None => "How many strings training left in the cache is not known.".into(),
        Some(0) => "Training left no Java string in the cache.".into(),
        Some(count) => format!(
            "Training left {} in the cache, which anyone who has the file can read.",
            counted(count, "string")
        ),
    }
}

impl Report for StringList<'_> {
    const COLUMNS: Columns = &["text", "origin"];

    fn text(&self, page: &mut Page) {
        if !self.whole.has_heap {
            page.line(NO_HEAP);
            return page.note(OTHER_TEXT);
        }
        if self.whole.count(StringOrigin::Training) == 0 {
            page.line(left_by_training(Some(0)));
        }
        for (origin, title) in &ORIGINS[..if self.is_whole { ORIGINS.len() } else { 2 }] {
            if self.whole.count(*origin) == 0 {
                continue;
            }
            page.heading(format_args!("{title}: {}", self.whole.count(*origin)));
            let strings = self.strings.iter().copied().filter(|it| it.origin == *origin);
            let lines = match origin {
                StringOrigin::Path if !self.is_whole => by_folder(strings),
                _ => strings.map(quoted).collect(),
            };
            page.indented(|page| {
                page.unwrapped(|page| page.list(&lines, |page, line| page.line(line)))
            });
        }
        page.gap();
        if !self.is_whole {
            let others = ORIGINS[2..].iter().map(|&(origin, _)| self.whole.count(origin)).sum();
            page.note(format_args!(
                "--all adds {} that the classes, the manifests or the JDK's own set-up explain.",
                counted(others, "string")
            ));
        }
        page.note(OTHER_TEXT);
        if self.whole.count(StringOrigin::Training) > 0 {
            page.line(REMEDY);
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.strings.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.strings.iter().try_for_each(|it| csv.row(&[&it.text, &it.origin]))
    }
}

/// The quotes show where a text with spaces starts and ends.
fn quoted(string: &HeapString) -> String {
    format!("\"{}\"", string.text)
}

/// A class path of eighty jars gives away one folder.
fn by_folder<'s>(paths: impl Iterator<Item = &'s HeapString>) -> Vec<String> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        let folder = path.text.strip_suffix(file_name(&path.text)).unwrap_or(&path.text);
        folders.entry(folder).or_default().push(path);
    }
    let lines = folders.into_iter().flat_map(|(folder, paths)| match paths.len() {
        ..=MAX_FILES_SHOWN => paths.into_iter().map(quoted).collect(),
        count => vec![format!("{count} files in \"{folder}\"")],
    });
    lines.collect()
}

impl Serialize for StringList<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts = BTreeMap::from(ORIGINS.map(|(it, _)| (it, self.whole.count(it))));
        let mut json = serializer.serialize_struct("Strings", 3)?;
        json.serialize_field("has_heap", &self.whole.has_heap)?;
        json.serialize_field("counts", &counts)?;
        json.serialize_field("strings", &self.strings)?;
        json.end()
    }
}
