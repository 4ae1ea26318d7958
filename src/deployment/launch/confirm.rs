//! Asks the JVM itself, with a dry run.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::echo::Secrets;
use crate::deployment::error::BadLaunch;
use crate::deployment::model::examination::{Examination, Found};
use crate::deployment::model::launch::{Confirmation, Launch};
use crate::deployment::model::word::Word;
use crate::error::{Error, Result};
use crate::training::jvm;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_MESSAGES: usize = 20;
const MAX_READ_BYTES: u64 = 16 << 20;
/// The JVM says one of these if it does not use the stored code, or its methods. Before JEP 544, only the first counts.
const CODE_DROPPED: [&str; 4] = [
    "AOT Code Cache disabled",
    "Unable to use AOT Code Cache",
    "AOT Code Cache is not used",
    "AOT nmethod loading disabled",
];
/// With these the JVM writes a cache or a list, perhaps over the very file that is judged.
const WRITING: [&str; 8] = [
    "-XX:AOTMode=record",
    "-XX:AOTMode=create",
    "-XX:AOTCacheOutput",
    "-XX:AOTConfiguration",
    "-XX:ArchiveClassesAtExit",
    "-XX:+AutoCreateSharedArchive",
    "-XX:DumpLoadedClassList",
    "-Xshare:dump",
];

impl Examination {
    /// Where the file is damaged or missing, there is nothing to ask.
    pub(crate) fn confirm(&mut self, cache_path: Option<&Path>) -> Result<()> {
        match &mut self.found {
            Found::WithLaunch(_, launch) => launch.confirm(cache_path),
            _ => Ok(()),
        }
    }
}

impl Launch {
    /// An option with which the JVM writes a cache or a list.
    pub(crate) fn writing_option(&self) -> Option<&Word> {
        self.options
            .typed
            .iter()
            .find(|it| WRITING.iter().any(|start| it.shown().starts_with(start)))
    }

    /// Starts the launch with `--dry-run`, and keeps what the JVM did for the diagnosis.
    ///
    /// The program's main method does not run, but its agents do. If the launch names no cache, it is given `cache_path`,
    /// to see what it would do with that.
    ///
    /// # Errors
    ///
    /// If the launch is inside a root, would write a cache, cannot be started, or takes over a minute.
    pub fn confirm(&mut self, cache_path: Option<&Path>) -> Result<()> {
        let workdir = self.start.workdir.as_ref().ok_or(BadLaunch::ConfirmInRoot)?;
        if let Some(option) = self.writing_option() {
            return Err(BadLaunch::ConfirmWouldWrite(option.to_string()).into());
        }
        let mut command = Command::new(&self.runtime.java);
        command.arg("--dry-run");
        if self.options.cache().is_none() {
            let path = std::path::absolute(cache_path.ok_or(BadLaunch::ConfirmWithoutCache)?)
                .map_err(Error::unreadable)?;
            command.arg(format!("-XX:AOTCache={}", path.display()));
        }
        let folder = tempfile::tempdir().map_err(Error::unreadable)?;
        let (printed, log) = (folder.path().join("printed"), folder.path().join("log"));
        // JDK 25 to 27 say only at the level debug that they drop the stored code.
        // The JVM reads this variable last, so no option of the launch can turn the log off.
        let own = self.start.variables.get("_JAVA_OPTIONS").map_or("", Word::exposed);
        // With JEP 544 it says so under several tags.
        let is_later = jvm::is_past_last_without_precompiler(&self.runtime.jvm);
        let more = if is_later { "aot,aot+codecache*," } else { "" };
        let last = format!(
            "{own} '-Xlog:class+load,{more}aot+codecache+init=debug:file=\"{}\"::filecount=0'",
            log.display()
        );
        command.args(self.start.arguments.iter().map(Word::exposed)).current_dir(workdir);
        let variables = self.start.variables.iter().map(|(name, value)| (name, value.exposed()));
        command.env_clear().envs(variables).env("_JAVA_OPTIONS", last);

        let started = run(command, &printed)
            .map_err(|error| Error::unreadable(error).at(self.runtime.java.display()))?;
        let started = started.ok_or(BadLaunch::ConfirmTimedOut(TIME_LIMIT.as_secs()))?;
        let (printed, log) = (text_of(&printed), text_of(&log));
        let signs = if is_later { &CODE_DROPPED[..] } else { &CODE_DROPPED[..1] };
        let about_code = log.lines().filter(|line| signs.iter().any(|it| line.contains(it)));
        // The JVM repeats each variable that gives it options, which says nothing new.
        let messages =
            printed.lines().filter(|line| !line.trim().is_empty() && !line.contains("Picked up "));
        let secrets = Secrets::of(&self.start);
        self.confirmation = Some(Confirmation {
            started,
            // A JVM that rejects the cache which it is given falls back on no other.
            used_cache: started && log.contains("java.lang.Object source: shared objects file"),
            dropped_code: about_code.clone().next().is_some(),
            loaded_code: log.contains(" AOT code entries from AOT Code Cache"),
            messages: about_code
                .chain(messages)
                .take(MAX_MESSAGES)
                .map(|it| secrets.mask(it))
                .collect(),
        });
        Ok(())
    }
}

/// Whether it succeeded. `None` if it had to be stopped.
fn run(mut command: Command, printed: &Path) -> std::io::Result<Option<bool>> {
    let file = File::create(printed)?;
    let mut child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
    let began = Instant::now();
    while began.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status.success()));
        }
        thread::sleep(Duration::from_millis(10));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

/// A JVM that did not start leaves no log.
fn text_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(MAX_READ_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
