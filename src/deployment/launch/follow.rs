//! Follows a command through the programs that only pass it on, as far as `java`.

use std::collections::{BTreeSet, VecDeque};
use std::mem;
use std::path::Path;

use super::followed::Followed;
use super::launchers::{self, jpackage};
use super::words;
use crate::deployment::error::BadLaunch;
use crate::deployment::model::launchers::Launchers;
use crate::error::{Error, Result};
use crate::system::Site;

const SHELLS: [&str; 4] = ["sh", "bash", "ash", "dash"];
/// Each of these starts the rest of its command line as it is.
const INITS: [&str; 5] = ["tini", "tini-static", "dumb-init", "docker-init", "catatonit"];
/// Their options that take the next word as a value.
const OF_INITS_WITH_VALUE: [&str; 4] = ["-e", "-p", "-r", "--rewrite"];
/// The entry point of Eclipse Temurin's images does so too. It may name a trust store first, which no cache depends on.
const TEMURIN: &str = "__cacert_entrypoint.sh";
const MAX_WRAPPERS: usize = 8;

impl Followed {
    /// For a command that someone typed. As in a shell, it may start with words such as `NAME=value`.
    pub fn from_typed(command: Vec<String>, site: &Site) -> Result<Self> {
        let mut command = VecDeque::from(command);
        let site = with_leading_variables(site.clone(), &mut command);
        Self::from(command.into(), &site)
    }

    pub fn from(command: Vec<String>, site: &Site) -> Result<Self> {
        site.require_folders()?;
        let mut followed = Self {
            site: site.clone(),
            program: String::new(),
            arguments: Vec::new(),
            java: None,
            is_embedded: false,
            read_variables: BTreeSet::new(),
            unset_variables: BTreeSet::new(),
            missing_programs: Vec::new(),
            blocked_programs: Vec::new(),
            launchers: Launchers::default(),
        };
        let mut command = VecDeque::from(command);
        for _ in 0..MAX_WRAPPERS {
            followed.program = command.pop_front().ok_or(BadLaunch::NoProgram)?;
            let real = followed.site.find_program(&followed.program);
            let blocked = real.filter(|it| !followed.site.system().is_executable(it));
            followed.blocked_programs.extend(blocked.map(|it| it.display().to_string()));
            if !followed.pass_wrapper(&mut command).map_err(|it| it.at(followed.shown_program()))? {
                break;
            }
        }
        followed.arguments = command.into();
        followed.find_java().map_err(|error| error.at(followed.shown_program()))?;
        Ok(followed)
    }

    /// If the program only starts another, leaves that one's words in `command`.
    fn pass_wrapper(&mut self, command: &mut VecDeque<String>) -> Result<bool> {
        let name = self.program.rsplit('/').next().unwrap_or_default();
        let is_missing = name != "env" && self.site.find_program(&self.program).is_none();
        let is_shell = SHELLS.contains(&name);
        // A shell that is given a script's path runs that script, which then need not be executable.
        let script =
            command.front().filter(|_| is_shell).and_then(|it| self.site.real_path(it).ok());
        let real = script.clone().or_else(|| self.site.find_program(&self.program));
        if let Some((kind, real)) =
            real.and_then(|it| Some((launchers::recognise(&it, &self.site)?, it)))
        {
            command.pop_front_if(|_| script.is_some());
            let arguments = mem::take(command).into();
            *command = self.pass_launcher(kind, &real.to_string_lossy(), arguments)?.into();
        } else if is_shell {
            *command = self.pass_shell(&self.program.clone(), command.make_contiguous())?.into();
        } else if INITS.contains(&name) {
            while let Some(option) =
                command.pop_front_if(|word| word != "--" && word.starts_with('-'))
            {
                command.pop_front_if(|_| OF_INITS_WITH_VALUE.contains(&&*option));
            }
            command.pop_front_if(|word| word == "--");
        } else if name == "env" && command.front().is_some_and(|word| word.starts_with('-')) {
            return Err(BadLaunch::NotAJdk.into());
        } else if name == "env" {
            self.site = with_leading_variables(self.site.clone(), command);
        } else if name != TEMURIN {
            return Ok(false);
        }
        self.missing_programs.extend(is_missing.then(|| self.shown_program().to_string()));
        Ok(true)
    }

    fn find_java(&mut self) -> Result<()> {
        let is_java = |path: &Path| {
            let name = path.file_stem().unwrap_or_default();
            ["java", "javaw"].iter().any(|it| name.eq_ignore_ascii_case(it))
        };
        let Some(real) = self.site.find_program(&self.program) else {
            // Which cache it names can be told all the same.
            let is_named_java = is_java(Path::new(&self.program));
            return if is_named_java { Ok(()) } else { Err(BadLaunch::ProgramNotFound.into()) };
        };
        if is_java(&real) {
            self.java = Some(real);
            return Ok(());
        }
        let launch = jpackage::launch(&real, &self.site)?.ok_or(Error::new(BadLaunch::NotAJdk))?;
        self.arguments.splice(..0, launch.arguments);
        self.read_variables.extend(launch.read_variables);
        // Only the program `java` reads this variable.
        self.site = self.site.clone().with_variable("JDK_JAVA_OPTIONS", "");
        self.program = launch.java.display().to_string();
        (self.java, self.is_embedded) = (Some(launch.java), true);
        Ok(())
    }
}

fn with_leading_variables(mut site: Site, command: &mut VecDeque<String>) -> Site {
    while let Some((name, value)) = command.front().and_then(|it| words::assignment(it)) {
        site = site.with_variable(name, value);
        command.pop_front();
    }
    site
}
