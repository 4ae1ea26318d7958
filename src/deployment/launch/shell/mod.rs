//! Works out what a simple `sh -c` starts.
//!
//! A script is followed only where dash, bash and BusyBox do alike. One that must be run to be understood is refused.

mod syntax;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod wildcards;

use std::collections::BTreeSet;
use std::mem;

pub(super) use self::syntax::is_name;
use self::syntax::{Command, Part, Variable, assignment, not_followed};
use self::wildcards::Field;
use crate::deployment::error::{BadLaunch, Limit};
use crate::error::{Error, Result};
use crate::system::{Site, Variables};

/// The limit for all values and file names that are looked at. Linux allows a command line 2 MiB.
const MAX_EXPANDED_BYTES: usize = 4 << 20;
const BLANKS: [char; 3] = [' ', '\t', '\n'];
/// Some shell sets these itself, or works differently with them. So it does with every `BASH…`.
const OF_THE_SHELL: &str = "_ CDPATH COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GLOBIGNORE GROUPS \
    HISTCMD HOSTTYPE IFS LINENO MACHTYPE OLDPWD OPTERR OPTIND OSTYPE PIPESTATUS POSIXLY_CORRECT PPID PS1 PS2 PS4 RANDOM \
    SECONDS SHELLOPTS SHLVL SRANDOM UID";
/// The shell or the container gives these a value if they have none.
const FILLED_IN: [&str; 4] = ["HOSTNAME", "PATH", "SHELL", "TERM"];
/// With these bash runs a file first, or starts with other switches.
const READ_BY_BASH: [&str; 3] = ["BASH_ENV", "BASHOPTS", "SHELLOPTS"];

/// The last command of a script, and what the script did before it.
pub(crate) struct Run {
    pub command: Vec<String>,
    pub site: Site,
    pub read_variables: BTreeSet<String>,
    pub unset_variables: BTreeSet<String>,
}

/// Takes the shell as it was called, and its own arguments, such as `-c SCRIPT`.
pub(crate) fn run(program: &str, arguments: &[String], site: Site) -> Result<Run> {
    let is_bash = program.ends_with("bash");
    let mut rest = arguments;
    loop {
        rest = match rest {
            [word, name, rest @ ..] if is_bash && is_pipefail(word, name) => rest,
            [word, rest @ ..] if is_switches(word, "ceux") => rest,
            _ => break,
        };
    }
    let switches = Vec::from_iter(
        arguments[..arguments.len() - rest.len()].iter().filter(|it| it.starts_with('-')),
    );
    let has = |letter| switches.iter().any(|it| it.contains(letter));
    let (script, parameters) = rest
        .split_first()
        .filter(|(script, _)| has('c') && !script.starts_with(['-', '+']))
        .ok_or(BadLaunch::NotAJdk)?;
    let mut changing = READ_BY_BASH.into_iter().filter(|_| is_bash).chain(["IFS"]);
    if let Some(name) = changing.find(|name| site.variable(name).is_some()) {
        return Err(not_followed(format!("${name}")));
    }
    let mut shell = Shell {
        name: parameters.first().map_or(program, String::as_str),
        parameters: parameters.get(1..).unwrap_or_default(),
        own: Variables::new(),
        exported: BTreeSet::new(),
        is_bash,
        stops_at_unset: has('u'),
        spent: 0,
        run: Run {
            command: Vec::new(),
            site: with_own_folder(site)?,
            read_variables: BTreeSet::new(),
            unset_variables: BTreeSet::new(),
        },
    };
    let commands = syntax::parse(script)?;
    for (number, command) in (1..).zip(&commands) {
        shell.execute(command, number == commands.len())?;
        if !shell.run.command.is_empty() {
            return Ok(shell.run);
        }
    }
    Err(BadLaunch::NoProgram.into())
}

fn is_switches(word: &str, known: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|letters| !letters.is_empty());
    letters.is_some_and(|letters| letters.chars().all(|it| known.contains(it)))
}

/// Whether `echo` may take this word for its own option, and not print it.
pub(super) fn is_option_of_echo(word: &str) -> bool {
    is_switches(word, "neE") || matches!(word, "--help" | "--version")
}

/// Such as `-euo pipefail`. No script with a pipe is followed, so that option changes nothing. Older dashes refuse it.
fn is_pipefail(switches: &str, name: &str) -> bool {
    name == "pipefail"
        && switches.strip_suffix('o').is_some_and(|it| it == "-" || is_switches(it, "eux"))
}

fn is_of_the_shell(name: &str) -> bool {
    name.starts_with("BASH") || OF_THE_SHELL.split(' ').any(|it| it == name)
}

/// A shell keeps the `PWD` that it is given, links and all, if that leads to its working folder.
fn with_own_folder(site: Site) -> Result<Site> {
    let real = site.real_path(".").map_err(Error::unreadable)?;
    let leads_here =
        |path: &&str| path.starts_with('/') && site.real_path(path).is_ok_and(|it| it == real);
    match site.variable("PWD").filter(leads_here) {
        Some(given) if given == without_dots(given) => Ok(site),
        Some(_) => Err(not_followed("$PWD")),
        None => Ok(site.with_variable("PWD", &real.to_string_lossy())),
    }
}

/// As `cd` reads a path: `..` drops the name before it, even if that is a link.
fn without_dots(absolute: &str) -> String {
    let mut names = Vec::new();
    for name in absolute.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

struct Shell<'a> {
    /// `$0`
    name: &'a str,
    /// `$1` and so on.
    parameters: &'a [String],
    /// The variables that are not exported.
    own: Variables,
    /// Those that were exported before they had a value.
    exported: BTreeSet<String>,
    is_bash: bool,
    /// `set -u`
    stops_at_unset: bool,
    spent: usize,
    run: Run,
}

impl Shell<'_> {
    /// Carries out a command of the shell itself. Any other becomes the command of `run`.
    fn execute(&mut self, command: &Command, is_last: bool) -> Result<()> {
        let assigned = Vec::from_iter(command.iter().map_while(|word| assignment(word)));
        if let Some((name, _)) = assigned.iter().find(|(name, _)| is_of_the_shell(name)) {
            return Err(not_followed(format!("{name}=")));
        }
        let mut words = Vec::new();
        for word in &command[assigned.len()..] {
            let fields = self.expand(word)?;
            // Older versions of dash split the value of an `export`, and other shells do not.
            if words.first().is_some_and(|it| it == "export")
                && assignment(word).is_some()
                && fields != [self.text_of(word)?]
            {
                return Err(not_followed("export"));
            }
            words.extend(fields);
        }
        let is_builtin = match &Vec::from_iter(words.iter().map(String::as_str))[..] {
            [] => {
                return assigned.iter().try_for_each(|(name, value)| {
                    let value = self.text_of(value)?;
                    self.assign(name, value)
                });
            }
            ["export", names @ ..] => {
                names.iter().try_for_each(|it| self.export(it)).map(|()| true)?
            }
            ["cd", folder] => self.change_folder(folder).map(|()| true)?,
            ["set", switches] if is_switches(switches, "eux") => {
                self.stops_at_unset |= switches.contains('u');
                true
            }
            ["set", switches, name] if self.is_bash && is_pipefail(switches, name) => {
                self.stops_at_unset |= switches.contains('u');
                true
            }
            ["umask", mask] => {
                u16::from_str_radix(mask, 8).is_ok_and(|it| it <= 0o777 && !mask.starts_with('+'))
            }
            ["echo" | "true" | ":", ..] => true,
            _ => false,
        };
        match (is_builtin, assigned.first()) {
            (true, None) => Ok(()),
            // Shells differ on how long such a variable lasts.
            (true, Some((name, _))) => Err(not_followed(format!("{name}=… {}", words[0]))),
            (false, _) if words[0] == "exec" && words.len() > 1 => {
                self.start(&assigned, words.split_off(1))
            }
            (false, _) if is_last => self.start(&assigned, words),
            // What a program does may change the next one's launch.
            (false, _) => Err(BadLaunch::SeveralPrograms.into()),
        }
    }

    fn start(&mut self, assigned: &[(String, &[Part])], words: Vec<String>) -> Result<()> {
        let mut earlier = BTreeSet::new();
        for (name, value) in assigned {
            // Shells differ on whether one of these sees those before it.
            for part in *value {
                if let Part::Variable { variable, .. } = part
                    && earlier.contains(&variable.name)
                {
                    return Err(not_followed(format!("${}", variable.name)));
                }
            }
            let value = self.text_of(value)?;
            self.export(&format!("{name}={value}"))?;
            earlier.insert(name);
        }
        self.run.command = words;
        Ok(())
    }

    /// Takes `NAME=value`, or a name alone.
    fn export(&mut self, word: &str) -> Result<()> {
        let (name, value) =
            word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1.to_owned())));
        if !is_name(name) || is_of_the_shell(name) || value.is_none() && self.is_filled_in(name) {
            return Err(not_followed("export"));
        }
        self.exported.insert(name.into());
        let earlier = self.own.remove(name);
        value.or(earlier).map_or(Ok(()), |value| self.assign(name, value))
    }

    fn assign(&mut self, name: &str, value: String) -> Result<()> {
        let is_exported = self.exported.contains(name) || self.run.site.variable(name).is_some();
        // These count for the shell itself, even if they are not exported.
        let is_setting = matches!(name, "PATH" | "LANG") || name.starts_with("LC_");
        if name == "PWD" || is_setting && !is_exported {
            return Err(not_followed(format!("{name}=")));
        }
        match is_exported {
            true => self.run.site = mem::take(&mut self.run.site).with_variable(name, &value),
            false => drop(self.own.insert(name.into(), value)),
        }
        Ok(())
    }

    fn change_folder(&mut self, folder: &str) -> Result<()> {
        let site = &self.run.site;
        let is_unusual = folder.is_empty() || folder.starts_with('-') || folder.starts_with("//");
        if is_unusual || site.variable("CDPATH").is_some() {
            return Err(not_followed("cd"));
        }
        let from =
            if folder.starts_with('/') { "" } else { site.variable("PWD").unwrap_or_default() };
        let typed = format!("{from}/{folder}");
        let path = without_dots(&typed);
        let real = site.real_path(&path).ok().filter(|it| site.is_folder(it) && site.has(&typed));
        let real = real.ok_or_else(|| Error::new(BadLaunch::NoWorkdir).at("cd"))?;
        self.spend(path.len())?;
        self.run.site =
            mem::take(&mut self.run.site).with_workdir(real).with_variable("PWD", &path);
        Ok(())
    }

    /// Puts in the variables, splits those without quotes at blanks, and matches the wildcards.
    fn expand(&mut self, word: &[Part]) -> Result<Vec<String>> {
        if let [Part::Variable { variable, is_quoted: true }] = word
            && variable.name == "@"
        {
            self.spend(self.parameters.iter().map(|it| it.len() + 1).sum())?;
            return Ok(self.parameters.into());
        }
        let (mut fields, mut field) = (Vec::new(), None::<Field>);
        for part in word {
            let is_quoted =
                matches!(part, Part::Quoted(_) | Part::Variable { is_quoted: true, .. });
            if is_quoted {
                field.get_or_insert_default();
            }
            for c in self.text_of_part(part, word.len() == 1)?.chars() {
                match BLANKS.contains(&c) && !is_quoted {
                    true => fields.extend(field.take()),
                    false => field.get_or_insert_default().push((c, is_quoted)),
                }
            }
        }
        let mut words = Vec::new();
        for field in fields.into_iter().chain(field) {
            words.extend(wildcards::expand(&field, &self.run.site, |bytes| {
                spend(&mut self.spent, bytes)
            })?);
        }
        Ok(words)
    }

    /// The value of an assignment is neither split nor matched against files.
    fn text_of(&mut self, parts: &[Part]) -> Result<String> {
        parts.iter().map(|part| self.text_of_part(part, false)).collect()
    }

    fn text_of_part(&mut self, part: &Part, is_whole_word: bool) -> Result<String> {
        match part {
            Part::Unquoted(c) => Ok(c.to_string()),
            Part::Quoted(text) => Ok(text.clone()),
            // These stand for several words, and shells differ on how other text joins them.
            Part::Variable { variable, .. }
                if matches!(&*variable.name, "@" | "*") && !is_whole_word =>
            {
                Err(not_followed(format!("${}", variable.name)))
            }
            Part::Variable { variable, .. } => self.substitute(variable),
        }
    }

    fn substitute(&mut self, Variable { name, rule, other }: &Variable) -> Result<String> {
        let value = self.value_of(name)?;
        self.spend(value.as_ref().map_or(0, String::len))?;
        let filled = value.clone().filter(|it| !it.is_empty());
        Ok(match *rule {
            "-" => value.unwrap_or(other.clone()),
            ":-" => filled.unwrap_or(other.clone()),
            "+" => value.map_or("", |_| other).into(),
            ":+" => filled.map_or("", |_| other).into(),
            _ if value.is_none() && self.stops_at_unset => {
                return Err(BadLaunch::UnsetVariable(name.clone()).into());
            }
            _ => value.unwrap_or_default(),
        })
    }

    fn value_of(&mut self, name: &str) -> Result<Option<String>> {
        if self.is_filled_in(name) {
            return Err(BadLaunch::FilledInVariable(name.into()).into());
        }
        Ok(match (name, name.parse::<usize>()) {
            _ if is_of_the_shell(name) => return Err(not_followed(format!("${name}"))),
            (_, Ok(0)) => Some(self.name.into()),
            (_, Ok(position)) => self.parameters.get(position - 1).cloned(),
            ("@" | "*", _) => Some(self.parameters.join(" ")),
            _ if self.own.contains_key(name) => self.own.get(name).cloned(),
            _ => {
                let value = self.run.site.variable(name).map(String::from);
                let Run { read_variables, unset_variables, .. } = &mut self.run;
                if value.is_some() { read_variables } else { unset_variables }.insert(name.into());
                value
            }
        })
    }

    fn is_filled_in(&self, name: &str) -> bool {
        FILLED_IN.contains(&name)
            && self.run.site.variable(name).is_none()
            && !self.own.contains_key(name)
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        spend(&mut self.spent, bytes)
    }
}

fn spend(spent: &mut usize, bytes: usize) -> Result<()> {
    *spent += bytes;
    if *spent > MAX_EXPANDED_BYTES {
        Err(Limit::Expansion(MAX_EXPANDED_BYTES).into())
    } else {
        Ok(())
    }
}
