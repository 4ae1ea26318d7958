//! The programs that build a JVM's command line. None is run: each file here works out what its launcher would do.

pub(crate) mod gradle;
pub(crate) mod jpackage;
mod paketo;
mod red_hat;
mod scripts;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::path::Path;

use super::followed::Followed;
use super::sources::VARIABLES;
use super::words;
use crate::deployment::model::launchers::{LauncherKind, Origin};
use crate::error::Result;
use crate::system::Site;

pub(super) fn recognise(real_path: &Path, site: &Site) -> Option<LauncherKind> {
    if real_path.ends_with(paketo::LAUNCHER) {
        Some(LauncherKind::Paketo)
    } else if real_path.ends_with(red_hat::SCRIPT) {
        Some(LauncherKind::RedHat)
    } else {
        gradle::is_start_script(real_path, site).then_some(LauncherKind::Gradle)
    }
}

impl Followed {
    /// The command that the launcher at this real path starts, when it is given these arguments.
    pub(super) fn pass_launcher(
        &mut self,
        kind: LauncherKind,
        path: &str,
        arguments: Vec<String>,
    ) -> Result<Vec<String>> {
        if self.launchers.kinds.is_empty() {
            VARIABLES.into_iter().for_each(|name| self.note_options_of(name));
        }
        self.launchers.kinds.push(kind);
        match kind {
            LauncherKind::Paketo => paketo::command(self, arguments),
            LauncherKind::RedHat => red_hat::command(self, path, arguments),
            LauncherKind::Gradle => gradle::command(self, path, arguments),
        }
    }

    /// Reads a variable that bears on the launch, so that the answer lists it.
    fn read(&mut self, name: &str) -> Option<String> {
        let value = self.site.variable(name)?.to_owned();
        self.read_variables.insert(name.into());
        Some(value)
    }

    /// As [`read`](Self::read), for a variable that counts as unset when it is empty.
    fn read_filled(&mut self, name: &str) -> Option<String> {
        self.read(name).filter(|value| !value.is_empty())
    }

    fn set(&mut self, name: &str, value: &str) {
        self.site = std::mem::take(&mut self.site).with_variable(name, value);
    }

    /// Remembers that the options in this variable were written there.
    fn note_options_of(&mut self, name: &str) {
        let options = words::of_variable(self.site.variable(name).unwrap_or_default());
        self.launchers.note_options(options.unwrap_or_default(), Origin::Written(name.into()));
    }

    /// A launcher fails without the programs that it runs.
    fn require_programs(&mut self, programs: &[&str]) {
        let missing = programs.iter().filter(|it| self.site.find_program(it).is_none());
        self.missing_programs.extend(missing.map(|it| it.to_string()));
    }
}
