//! The file `metadata.toml`, which lists an image's buildpacks and the processes that it can start.

use serde::Deserialize;

use crate::deployment::error::BadLaunch;
use crate::deployment::launch::launchers::scripts;
use crate::error::{Error, Result};
use crate::system::Site;

/// The major and the minor number.
pub(super) type Version = (u32, u32);

/// From these versions on, the arguments of a container replace those of its process. Before, they followed them.
const PLATFORM_THAT_REPLACES: Version = (0, 10);
const BUILDPACK_THAT_REPLACES: Version = (0, 9);
const PLATFORM_WITH_STAGES: Version = (0, 15);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    pub buildpacks: Vec<Buildpack>,
    processes: Vec<Process>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Buildpack {
    pub id: String,
    pub version: String,
    pub api: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Process {
    /// Such as `web`. Empty for a command that the container brings.
    #[serde(rename = "type")]
    pub kind: String,
    command: Command,
    args: Vec<String>,
    pub direct: bool,
    buildpack_id: String,
    pub working_dir: Option<String>,
    /// The stages that it is for, such as `production`.
    exec_env: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Command {
    One(String),
    Several(Vec<String>),
}

impl Default for Command {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Process {
    pub fn words(&self) -> Vec<String> {
        match &self.command {
            Command::One(word) => [std::slice::from_ref(word), &self.args].concat(),
            Command::Several(words) => [&words[..], &self.args].concat(),
        }
    }
}

impl Metadata {
    pub fn read(path: &str, site: &Site) -> Result<Self> {
        // The parser's message would quote the file, where a command may have a secret.
        toml::from_str(&scripts::read(path, site)?)
            .map_err(|_| Error::new(BadLaunch::BuildpackMetadata).at(path))
    }

    /// What the launcher starts when it is called by this name, with these arguments.
    pub fn process(
        &self,
        name: &str,
        arguments: Vec<String>,
        platform: Version,
        stage: &str,
    ) -> Result<Process> {
        if self.processes.iter().all(|it| it.kind != name) {
            let direct = arguments.len() > 1 && arguments[0] == "--";
            let command = Command::Several(arguments[usize::from(direct)..].into());
            let process = Process { command, direct, ..Process::default() };
            return if arguments.is_empty() {
                Err(BadLaunch::NoProgram.into())
            } else {
                Ok(process)
            };
        }
        let is_for_stage = |it: &Process| {
            platform < PLATFORM_WITH_STAGES
                || it.exec_env.is_empty()
                || it.exec_env.iter().any(|it| it == "*" || it == stage)
        };
        let process = self.processes.iter().find(|it| it.kind == name && is_for_stage(it));
        let mut process = process.ok_or(BadLaunch::NoProgram)?.clone();
        let buildpack = self.buildpacks.iter().find(|it| it.id == process.buildpack_id);
        let is_of_new_buildpack = matches!(&process.command, Command::Several(words) if words.len() > 1)
            || buildpack.and_then(|it| version_of(&it.api)) >= Some(BUILDPACK_THAT_REPLACES);
        if platform >= PLATFORM_THAT_REPLACES && is_of_new_buildpack && !arguments.is_empty() {
            process.args.clear();
        }
        process.args.extend(arguments);
        process.working_dir.take_if(|it| it.is_empty());
        Ok(process)
    }
}

pub(super) fn version_of(text: &str) -> Option<Version> {
    let mut numbers = text.split('.').map(|it| it.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}
