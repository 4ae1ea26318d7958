//! The `.snap` of a case. It has no total, no compile id and no name of a rule, so a change touches only its own lines.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use crate::error::Result;
use crate::files::typed;
use crate::output::Printable;
use crate::select::{Applied, why_in_no_pass};
use crate::training::Filter;

const MAX_BYTES: u64 = 256 << 20;
/// After this time the diff is no longer the shortest one. It is still right.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn of(rule: &Applied<'_, '_>, only: &Filter) -> String {
    let mut snap = String::new();
    for pass in &rule.passes {
        snap += &format!("level {} ({})\n", pass.level.number(), pass.level);
        for method in pass.taken().iter().filter(|it| only.admits(&it.name)) {
            snap += &format!("  {}\n", method.name);
        }
    }
    snap += "in no pass\n";
    let left = rule
        .training
        .methods
        .iter()
        .filter(|it| only.admits(&it.name) && rule.levels(it).is_empty());
    for method in left {
        snap += &format!("  {}: {}\n", method.name, Printable(&why_in_no_pass(rule, method)));
    }
    snap
}

/// `None` if there is no such file. Git and editors change line ends and blank lines, so those make no difference.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    let read = || -> Result<String> {
        let bytes = typed::read_limited(typed::open(path)?, MAX_BYTES)?;
        let text = typed::decode(&bytes)?;
        let lines = text.split(['\r', '\n']).map(str::trim_end).filter(|line| !line.is_empty());
        Ok(lines.flat_map(|line| [line, "\n"]).collect())
    };
    path.exists().then(read).transpose().map_err(|error| error.at(path.display()))
}

/// As `diff -u` prints it, without the names of files.
pub(super) fn diff(stored: &str, now: &str) -> Vec<String> {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(stored, now);
    diff.unified_diff().to_string().lines().map(String::from).collect()
}
