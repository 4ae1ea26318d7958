//! Matches a word against the names of files, where every shell does that in the same way.

use wildmatch::WildMatch;

use super::syntax::not_followed;
use crate::error::Result;
use crate::system::Site;

/// Each character of a word, and whether it was quoted.
pub(super) type Field = Vec<(char, bool)>;

const SPECIAL: [char; 4] = ['*', '?', '[', '\\'];

/// The paths that it stands for, or else the word itself. `spend` is told how much of a folder was read.
pub(super) fn expand(
    field: &Field,
    site: &Site,
    mut spend: impl FnMut(usize) -> Result<()>,
) -> Result<Vec<String>> {
    let text: String = field.iter().map(|it| it.0).collect();
    if !field.iter().any(|&(c, is_quoted)| !is_quoted && SPECIAL.contains(&c)) {
        return Ok(vec![text]);
    }
    let plain_start = &text[..text.find(SPECIAL).unwrap_or_default()];
    let (folder, start) = plain_start.split_at(plain_start.rfind('/').map_or(0, |at| at + 1));
    let mut names = site.names_in(format!("{folder}."));
    spend(names.iter().map(|it| folder.len() + it.len() + 1).sum())?;
    // Only some shells list these two.
    names.extend([".".into(), "..".into()]);
    names.retain(|name| name.starts_with(start));
    // This is how an option such as `-Xlog:gc*` gets through.
    if names.is_empty() {
        return Ok(vec![text]);
    }

    let pattern = &text[folder.len()..];
    let is_simple = !pattern.contains(['/', '[', '\\'])
        && !pattern.starts_with('.')
        && !field.iter().any(|&(c, is_quoted)| is_quoted && SPECIAL.contains(&c))
        && (!pattern.contains('?') || names.iter().all(|it| it.is_ascii()));
    let matcher = WildMatch::new(pattern);
    names.retain(|name| !name.starts_with('.') && matcher.matches(name));
    if !is_simple || names.len() > 1 && !sorts_by_bytes(site) {
        return Err(not_followed(&text[plain_start.len()..][..1]));
    }
    names.sort();
    let paths = Vec::from_iter(names.iter().map(|name| format!("{folder}{name}")));
    Ok(if paths.is_empty() { vec![text] } else { paths })
}

/// In any other locale, bash and dash put the matches in different orders.
fn sorts_by_bytes(site: &Site) -> bool {
    let mut locales =
        ["LC_ALL", "LC_COLLATE", "LANG"].into_iter().filter_map(|it| site.variable(it));
    locales.all(|it| matches!(it, "" | "C" | "POSIX") || it.starts_with("C."))
}
