//! The launch that a launcher made by `jpackage` reads from its `.cfg` file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::deployment::error::{BadLaunch, Limit};
use crate::deployment::launch::words::is_in_name;
use crate::error::{Error, Result};
use crate::system::Site;

const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// Where an application's folder has its parts on one system.
struct Folders {
    launchers: &'static str,
    app: &'static str,
    runtime: &'static str,
    /// The ending of a launcher's name.
    ending: &'static str,
}

const LINUX: Folders =
    Folders { launchers: "bin", app: "lib/app", runtime: "lib/runtime", ending: "" };
const WINDOWS: Folders = Folders { launchers: "", app: "app", runtime: "runtime", ending: ".exe" };
const MACOS: Folders = Folders {
    launchers: "Contents/MacOS",
    app: "Contents/app",
    runtime: "Contents/runtime/Contents/Home",
    ending: "",
};

pub(crate) struct Packaged {
    /// Where the runtime would have it. Usually jpackage leaves it out.
    pub java: PathBuf,
    pub arguments: Vec<String>,
    pub read_variables: BTreeSet<String>,
}

/// The launchers in an application's folder. One that has the folder's name is the main one, and comes alone.
pub(crate) fn launchers_in(root: &Path, site: &Site) -> Vec<String> {
    let mut found = Vec::new();
    for folders in [LINUX, WINDOWS, MACOS] {
        let names = site.names_in(root.join(folders.app));
        let names = names.iter().filter_map(|name| name.strip_suffix(".cfg"));
        let paths = names
            .map(|name| root.join(folders.launchers).join(format!("{name}{}", folders.ending)));
        found.extend(paths.filter(|path| site.is_file(path)));
    }
    found.sort();
    let main = found.iter().find(|path| path.file_stem() == root.file_stem()).cloned();
    main.map_or(found, |main| vec![main]).iter().map(|path| path.display().to_string()).collect()
}

/// `None` if the program is no such launcher.
pub(crate) fn launch(launcher: &Path, site: &Site) -> Result<Option<Packaged>> {
    for folders in [LINUX, WINDOWS, MACOS] {
        let depth = 1 + Path::new(folders.launchers).components().count();
        let name = launcher.file_name().and_then(|it| it.to_str()?.strip_suffix(folders.ending));
        let Some((root, name)) = launcher.ancestors().nth(depth).zip(name) else { continue };
        let file = root.join(folders.app).join(format!("{name}.cfg")).display().to_string();
        if site.is_file(&file) {
            let text = site.options_in(&file)?;
            let mut settings = Settings::new(&text, root, &folders, site);
            return settings.launch(launcher).map(Some).map_err(|error| error.at(file));
        }
    }
    Ok(None)
}

struct Settings<'a> {
    /// By section, each key with its value.
    sections: BTreeMap<&'a str, Vec<(&'a str, &'a str)>>,
    root: &'a Path,
    folders: &'a Folders,
    site: &'a Site,
    read_variables: BTreeSet<String>,
    expanded_bytes: usize,
}

impl<'a> Settings<'a> {
    fn new(text: &'a str, root: &'a Path, folders: &'a Folders, site: &'a Site) -> Self {
        let (mut sections, mut section) = (BTreeMap::new(), "");
        // Only on Windows is a carriage return part of a line's end.
        let ends: &[char] = if folders.ending == WINDOWS.ending { &['\r', '\n'] } else { &['\n'] };
        for line in text.split(ends).filter(|line| !line.starts_with(';')) {
            if let Some((name, _)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
                section = name;
                sections.insert(name, Vec::new());
            } else {
                sections.entry(section).or_default().extend(line.split_once('='));
            }
        }
        Self { sections, root, folders, site, read_variables: BTreeSet::new(), expanded_bytes: 0 }
    }

    fn launch(&mut self, launcher: &Path) -> Result<Packaged> {
        let separator = if self.folders.ending == WINDOWS.ending { ";" } else { ":" };
        let mut arguments = Vec::new();
        for path in self.values("Application", "app.modulepath")? {
            arguments.extend(["--module-path".into(), path]);
        }
        let class_path = self.values("Application", "app.classpath")?;
        if !class_path.is_empty() {
            arguments.extend(["-classpath".into(), class_path.join(separator)]);
        }
        // This launcher reads no argument file, and `@@` says that to the reader of a `java` command.
        let options = self.values("JavaOptions", "java-options")?.into_iter();
        arguments.extend(options.map(|it| if it.starts_with('@') { format!("@{it}") } else { it }));
        arguments.push(format!("-Djpackage.app-path={}", launcher.display()));
        let before_main = arguments.len();
        for (key, option) in
            [("app.mainmodule", Some("-m")), ("app.mainclass", None), ("app.mainjar", Some("-jar"))]
        {
            if let Some(value) =
                self.values("Application", key)?.pop().filter(|_| arguments.len() == before_main)
            {
                arguments.extend(option.map(String::from).into_iter().chain([value]));
            }
        }
        if arguments.len() == before_main {
            return Err(BadLaunch::NoMainInConfiguration.into());
        }
        let runtime = self.values("Application", "app.runtime")?.pop().map(PathBuf::from);
        let runtime = runtime.unwrap_or_else(|| self.root.join(self.folders.runtime));
        let runtime = self
            .site
            .real_path(&runtime)
            .map_err(|it| Error::unreadable(it).at(runtime.display()))?;
        let read_variables = std::mem::take(&mut self.read_variables);
        Ok(Packaged { java: runtime.join("bin/java"), arguments, read_variables })
    }

    fn values(&mut self, section: &str, key: &str) -> Result<Vec<String>> {
        let pairs = self.sections.get(section).into_iter().flatten();
        let values: Vec<_> = pairs.filter(|it| it.0 == key).map(|it| it.1).collect();
        values.into_iter().map(|value| self.expanded(value)).collect()
    }

    /// Replaces `$NAME` and `${NAME}`. A name that is not known stays as it is.
    fn expanded(&mut self, mut rest: &str) -> Result<String> {
        let mut text = String::new();
        while let Some(at) = rest.find(['$', '\\']) {
            let (mark, after) = rest[at..].split_at(1);
            text.push_str(&rest[..at]);
            let is_braced = after.starts_with('{');
            let inside = &after[usize::from(is_braced)..];
            let (name, after_name) =
                inside.split_at(inside.find(|c| !is_in_name(c)).unwrap_or(inside.len()));
            let after_name =
                if is_braced { after_name.strip_prefix('}') } else { Some(after_name) };
            let (value, after) = match (mark, after_name) {
                ("\\", _) if after.starts_with(['$', '\\']) => (after[..1].into(), &after[1..]),
                ("\\", _) if self.folders.ending == WINDOWS.ending => ("/".into(), after),
                ("$", Some(after_name)) if let Some(value) = self.value_of(name) => {
                    (value, after_name)
                }
                _ => (mark.into(), after),
            };
            self.expanded_bytes += value.len();
            if self.expanded_bytes > MAX_EXPANDED_BYTES {
                return Err(Limit::Expansion(MAX_EXPANDED_BYTES).into());
            }
            text.push_str(&value);
            rest = after;
        }
        Ok(text + rest)
    }

    fn value_of(&mut self, name: &str) -> Option<String> {
        let folder = match name {
            "APPDIR" => self.folders.app,
            "BINDIR" => self.folders.launchers,
            "ROOTDIR" => "",
            _ => {
                let value = self.site.variable(name)?;
                self.read_variables.insert(name.into());
                return Some(value.into());
            }
        };
        Some(self.root.join(folder).components().as_path().display().to_string())
    }
}
