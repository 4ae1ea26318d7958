//! A layout as a file, marked with how each value is known.

use std::fmt::Write;

use serde::Serialize;

use super::{Page, Report};
use crate::model::file::LayoutFile;
use crate::model::printable::Printable;

#[derive(Serialize)]
pub(crate) struct MarkedLayout {
    name: String,
    inferred: bool,
    /// The keys that are left open.
    open: Vec<String>,
    pub toml: String,
}

impl From<LayoutFile> for MarkedLayout {
    fn from(file: LayoutFile) -> Self {
        let mut toml = String::new();
        if let Some(nearest) = &file.nearest {
            toml += "# Inferred from one cache. Pass it as --layout to read others of the same build.\n";
            toml += "#   found: the only value that fits every record\n";
            let _ = writeln!(
                toml,
                "#   carried over: from \"{nearest}\", and checked as far as the file allows"
            );
            toml += "#   open: the file does not decide it. What needs it is unavailable until you give it\n";
        }
        let (mut table, mut open) = ("", Vec::new());
        for line in file.toml.lines() {
            let _ = write!(toml, "{}", Printable(line));
            if let Some(name) = line.strip_prefix('[') {
                table = name.trim_end_matches(']');
            } else if let Some((key, value)) = line.split_once(" = ").filter(|_| !table.is_empty())
            {
                let key = format!("{table}.{key}");
                if ["\"open\"", "[]"].contains(&value) {
                    toml += "  # open";
                    open.push(key);
                } else if file.found.contains(&key) || file.found.contains(table) {
                    toml += "  # found";
                } else if file.nearest.is_some() {
                    toml += "  # carried over";
                }
            }
            toml.push('\n');
        }
        Self { name: file.name, inferred: file.nearest.is_some(), open, toml }
    }
}

impl Report for MarkedLayout {
    fn text(&self, page: &mut Page) {
        self.toml.lines().for_each(|line| page.line(line));
    }
}
