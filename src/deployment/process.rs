//! A running process, as Linux shows it in `/proc`. Nothing is sent to the process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::deployment::error::BadProcess;
use crate::deployment::model::examination::Memory;
use crate::error::{Error, Result};
use crate::system::Root;

/// What Linux appends to the path of a file that has been removed or replaced.
const DELETED: &str = " (deleted)";

/// Each path is as the process itself sees it.
pub(crate) struct Process {
    pub files: Root,
    /// Its first word is the program's real path, whatever name it was started by.
    pub command: Vec<String>,
    pub workdir: PathBuf,
    pub mapped_files: BTreeMap<PathBuf, MappedFile>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MappedFile {
    pub is_deleted: bool,
    /// The sum over all mappings of the file.
    pub memory: Memory,
}

impl Process {
    /// Refuses a process that has no JVM in it.
    pub fn of_jvm(pid: u32) -> Result<Self> {
        if !Path::new("/proc/self/maps").exists() {
            return Err(BadProcess::NoProcFolder.into());
        }
        let folder = PathBuf::from(format!("/proc/{pid}"));
        let process = Self::read(&folder).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => BadProcess::Missing.into(),
            io::ErrorKind::PermissionDenied => BadProcess::Denied.into(),
            _ => Error::unreadable(error),
        })?;
        if process.mapped_files.keys().any(|path| path.ends_with("libjvm.so")) {
            return Ok(process);
        }
        let children = fs::read_to_string(folder.join(format!("task/{pid}/children")));
        let children = children.unwrap_or_default().split(' ').flat_map(str::parse).collect();
        Err(BadProcess::NoJvm { children }.into())
    }

    fn read(folder: &Path) -> io::Result<Self> {
        let text = |name| Ok::<_, io::Error>(lossy(&fs::read(folder.join(name))?));
        // Linux prints the paths of a process under `chroot` from outside its root.
        let root = fs::read_link(folder.join("root"))?;
        let own_path = |printed: &str| {
            let path = Path::new(printed.strip_suffix(DELETED).unwrap_or(printed));
            Path::new("/").join(path.strip_prefix(&root).unwrap_or(path))
        };
        let link =
            |name| fs::read_link(folder.join(name)).map(|it| own_path(&it.to_string_lossy()));

        let (environment, words, maps) = (text("environ")?, text("cmdline")?, text("smaps")?);
        let variables = environment.split('\0').filter_map(|it| it.split_once('='));
        // If a variable is there twice, a program gets the first.
        let variables = variables.rev().map(|(name, value)| (name.into(), value.into())).collect();
        let arguments = words.split_terminator('\0').skip(1).map(String::from);
        Ok(Self {
            files: Root::new(folder.join("root"), variables),
            command: [link("exe")?.display().to_string()].into_iter().chain(arguments).collect(),
            workdir: link("cwd")?,
            mapped_files: mapped_files(&maps, own_path),
        })
    }
}

/// A mapping has a line that starts with its addresses, and then lines such as `Rss:  12 kB`.
fn mapped_files(smaps: &str, own_path: impl Fn(&str) -> PathBuf) -> BTreeMap<PathBuf, MappedFile> {
    let mut files = BTreeMap::<_, MappedFile>::new();
    let mut current = None;
    for line in smaps.lines() {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let bytes = || rest.trim().trim_end_matches(" kB").parse::<u64>().unwrap_or(0) * 1024;
        match (first, &mut current) {
            _ if !first.ends_with(':') => {
                current = line.find('/').map(|at| files.entry(own_path(&line[at..])).or_default());
                current.iter_mut().for_each(|file| file.is_deleted |= line.ends_with(DELETED));
            }
            ("Rss:", Some(file)) => file.memory.resident_bytes += bytes(),
            // These are the pages that it has written to, and so has its own copy of.
            ("Anonymous:", Some(file)) => file.memory.private_bytes += bytes(),
            _ => {}
        }
    }
    files
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
