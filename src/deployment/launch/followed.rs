//! A command on its way to `java`, with all that the programs before have changed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::shell;
use crate::deployment::model::launchers::Launchers;
use crate::deployment::model::word::Word;
use crate::error::Result;
use crate::files::MASK;
use crate::system::Site;

/// The command that starts the JVM in the end.
pub(crate) struct Followed {
    /// With the working folder and the variables that were set on the way.
    pub site: Site,
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
    /// The real path of `java`, if it exists.
    pub(super) java: Option<PathBuf>,
    /// The JVM runs inside another program's process.
    pub(super) is_embedded: bool,
    pub(super) read_variables: BTreeSet<String>,
    pub(super) unset_variables: BTreeSet<String>,
    /// Programs on the way that are not among the files.
    pub(super) missing_programs: Vec<String>,
    /// The real paths of programs on the way that may not be run.
    pub(super) blocked_programs: Vec<String>,
    pub(super) launchers: Launchers,
}

impl Followed {
    /// A word that names no program may be anything: a whole command in one string, or `NAME=value`.
    pub(super) fn shown_program(&self) -> Word {
        match self.program.split_once([' ', '=']) {
            Some((start, _)) if self.site.find_program(&self.program).is_none() => {
                Word::path([&self.program[..=start.len()], MASK].concat())
            }
            _ => Word::path(&self.program),
        }
    }

    /// The command that a shell starts, with arguments such as `-c SCRIPT`.
    pub(super) fn pass_shell(&mut self, shell: &str, arguments: &[String]) -> Result<Vec<String>> {
        let run = shell::run(shell, arguments, self.site.clone())?;
        self.site = run.site;
        self.read_variables.extend(run.read_variables);
        self.unset_variables.extend(run.unset_variables);
        Ok(run.command)
    }
}
