//! A layout as a file, marked with how each value is known.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use serde::{Serialize, Serializer};

use crate::cache::model::file::{Inference, LayoutFile};
use crate::output::{Page, Printable, Report, listed};
use crate::training::Part;

#[derive(Serialize)]
pub(crate) struct MarkedLayout {
    name: String,
    inferred: bool,
    /// The keys that are left open.
    open: Vec<String>,
    pub toml: String,
}

impl LayoutFile {
    pub(crate) fn marked(&self) -> MarkedLayout {
        let inference = self.inference.as_ref();
        let mut toml = String::new();
        if let Some(Inference { nearest, .. }) = inference {
            toml += "# Inferred from one cache. Pass it as --layout to read others of the same build.\n";
            toml += "#   found: the only value that fits every record\n";
            let _ = writeln!(
                toml,
                "#   carried over: from \"{nearest}\", and checked as far as the file allows"
            );
            toml += "#   open: the file does not decide it. What needs it is unavailable until you give it\n";
        }
        let (mut table, mut open) = ("", Vec::new());
        for line in self.toml.lines() {
            let _ = write!(toml, "{}", Printable(line));
            if let Some(name) = line.strip_prefix('[') {
                table = name.trim_end_matches(']');
            } else if let Some((key, value)) = line.split_once(" = ").filter(|_| !table.is_empty())
            {
                let key = format!("{table}.{key}");
                if ["\"open\"", "[]"].contains(&value) {
                    toml += "  # open";
                    open.push(key);
                } else if inference
                    .is_some_and(|it| it.found.contains(&key) || it.found.contains(table))
                {
                    toml += "  # found";
                } else if inference.is_some() {
                    toml += "  # carried over";
                }
            }
            toml.push('\n');
        }
        for line in &self.code_region {
            let _ = writeln!(toml, "# {}", Printable(line));
        }
        MarkedLayout { name: self.name.clone(), inferred: inference.is_some(), open, toml }
    }
}

impl Serialize for LayoutFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.marked().serialize(serializer)
    }
}

impl Report for LayoutFile {
    fn text(&self, page: &mut Page) {
        page.unwrapped(|page| self.marked().toml.lines().for_each(|line| page.line(line)));
    }
}

/// Says that a layout was inferred, and what it leaves open.
pub(crate) fn inference(
    source: &impl Display,
    open_fields: &BTreeMap<Part, Vec<String>>,
) -> String {
    let unavailable = match open_fields.is_empty() {
        true => String::new(),
        false => format!(" Unavailable: {}.", listed(open_fields.keys())),
    };
    format!(
        "{source}: no built-in layout fits, so one was inferred; `aotscope layout` prints it.{unavailable}"
    )
}
