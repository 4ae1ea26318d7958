//! The variables that the layers of the buildpacks set, before any helper runs.

use super::metadata::{Buildpack, version_of};
use super::options::OPTIONS;
use crate::deployment::error::Limit;
use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::launchers::scripts::{self, KNOWN};
use crate::deployment::launch::words;
use crate::deployment::model::launchers::Origin;
use crate::error::Result;
use crate::system::Site;

/// A real image has some ten layers, and a few files for variables in each.
const MAX_FILES: usize = 1000;
const MAX_VALUE_BYTES: usize = 1 << 20;
/// The launcher takes these out of `PATH`.
const OWN_FOLDERS: [&str; 2] = ["/cnb/process", "/cnb/lifecycle"];

/// A folder that a buildpack added to the image.
pub(super) struct Layer<'a> {
    path: String,
    pub buildpack: &'a Buildpack,
}

impl Layer<'_> {
    /// The files of a folder such as `exec.d`, and then those that it has for one type of process.
    pub fn files(&self, folder: &str, process: &str, site: &Site) -> Vec<String> {
        let mut paths = paths_in(&format!("{}/{folder}", self.path), site);
        if !process.is_empty() {
            paths.extend(paths_in(&format!("{}/{folder}/{process}", self.path), site));
        }
        paths.retain(|it| !site.is_folder(it));
        paths
    }
}

/// In the order of their names, as the launcher takes them.
fn paths_in(folder: &str, site: &Site) -> Vec<String> {
    let mut names = site.names_in(folder);
    names.sort();
    names.iter().map(|name| format!("{folder}/{name}")).collect()
}

/// Returns the layers of all buildpacks, in their order.
pub(super) fn apply<'a>(
    followed: &mut Followed,
    top: &str,
    buildpacks: &'a [Buildpack],
    process: &str,
) -> Result<Vec<Layer<'a>>> {
    let folders = followed.site.variable("PATH").unwrap_or_default().split(':');
    let search_path = Vec::from_iter(folders.filter(|it| !OWN_FOLDERS.contains(it))).join(":");
    followed.set("PATH", &search_path);

    let (mut layers, mut seen_files) = (Vec::new(), 0);
    for buildpack in buildpacks {
        if version_of(&buildpack.api).is_none_or(|it| it > KNOWN.paketo.buildpack_api) {
            followed.launchers.note_unknown(&buildpack.id);
        }
        let site = followed.site.clone();
        let folders = paths_in(&format!("{top}/{}", buildpack.id.replace('/', "_")), &site);
        let own = Vec::from_iter(
            folders
                .into_iter()
                .filter(|it| site.is_folder(it))
                .map(|path| Layer { path, buildpack }),
        );
        let files = own
            .iter()
            .flat_map(|it| [it.files("env", "", &site), it.files("env.launch", process, &site)]);
        let files = Vec::from_iter(files.flatten());
        let others = own.iter().flat_map(|it| {
            ["exec.d", "profile.d"].map(|folder| it.files(folder, process, &site).len())
        });
        seen_files += 1 + own.len() + files.len() + others.sum::<usize>();
        if seen_files > MAX_FILES {
            return Err(Limit::LayerFiles(MAX_FILES).into());
        }
        for programs in own.iter().map(|it| format!("{}/bin", it.path)).filter(|it| site.has(it)) {
            let search_path =
                joined(&programs, ":", followed.site.variable("PATH").unwrap_or_default());
            followed.set("PATH", &search_path);
        }
        files.iter().try_for_each(|path| apply_file(followed, path))?;
        layers.extend(own);
    }
    Ok(layers)
}

/// The file's name is that of a variable, and its ending says what to do with the file's text.
fn apply_file(followed: &mut Followed, path: &str) -> Result<()> {
    let (folder, file) = path.rsplit_once('/').unwrap_or_default();
    let (name, action) = file.split_once('.').unwrap_or((file, "override"));
    let (text, old) =
        (scripts::read(path, &followed.site)?, followed.site.variable(name).unwrap_or_default());
    let delimiter =
        || scripts::read(&format!("{folder}/{name}.delim"), &followed.site).unwrap_or_default();
    let value = match action {
        "override" => text.clone(),
        "default" if old.is_empty() => text.clone(),
        "prepend" => joined(&text, &delimiter(), old),
        "append" if old.is_empty() => text.clone(),
        "append" => [old, &delimiter(), &text].concat(),
        _ => return Ok(()),
    };
    if value.len() > MAX_VALUE_BYTES {
        return Err(Limit::Expansion(MAX_VALUE_BYTES).into());
    }
    followed.set(name, &value);
    if name == OPTIONS {
        followed.launchers.note_options(
            words::of_variable(&text).unwrap_or_default(),
            Origin::Written(path.into()),
        );
    }
    Ok(())
}

fn joined(new: &str, delimiter: &str, old: &str) -> String {
    if old.is_empty() { new.into() } else { [new, delimiter, old].concat() }
}
