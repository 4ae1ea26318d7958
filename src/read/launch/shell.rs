//! Works out what a simple `sh -c` starts. Whatever would have to be run to be known is refused.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::mem;
use std::str::Chars;

use wildmatch::WildMatch;

use super::site::Site;
use super::words::{assignment, is_in_name};
use crate::error::{BadLaunch, Error, Limit, Result};
use crate::read::system::Variables;

/// Of all values and file names that are looked at. Linux allows a command line 2 MiB.
const MAX_EXPANDED_BYTES: usize = 4 << 20;
const BLANKS: [char; 3] = [' ', '\t', '\n'];
const WILDCARDS: [char; 2] = ['*', '?'];

/// The last command of a script, and what the script did before it.
pub(crate) struct Run {
    pub command: Vec<String>,
    pub site: Site,
    pub read_variables: BTreeSet<String>,
    pub unset_variables: BTreeSet<String>,
}

/// Takes the shell's own arguments, such as `-c SCRIPT`.
pub(crate) fn run(arguments: &[String], site: Site) -> Result<Run> {
    let (switches, rest) =
        arguments.split_at(arguments.iter().take_while(|it| is_harmless(it)).count());
    let has_script = switches.iter().any(|it| it.contains('c'));
    let (script, parameters) =
        rest.split_first().filter(|_| has_script).ok_or(BadLaunch::NotAJdk)?;
    let run = Run {
        command: Vec::new(),
        site,
        read_variables: BTreeSet::new(),
        unset_variables: BTreeSet::new(),
    };
    let mut shell = Shell {
        rest: script.chars().peekable(),
        parameters,
        own: Variables::new(),
        word: None,
        spent: 0,
        run,
    };
    while shell.rest.peek().is_some() {
        shell.read_command()?;
        if shell.execute()? {
            return Ok(shell.run);
        }
    }
    Err(BadLaunch::NoProgram.into())
}

/// These switches do not change what is started.
fn is_harmless(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| letters.chars().all(|it| "ceux".contains(it)))
}

fn not_followed(part: impl ToString) -> Error {
    BadLaunch::Shell(part.to_string().chars().take(100).collect()).into()
}

struct Shell<'a> {
    rest: Peekable<Chars<'a>>,
    /// `$0`, `$1` and so on.
    parameters: &'a [String],
    /// The variables that are not exported.
    own: Variables,
    word: Option<Word>,
    spent: usize,
    run: Run,
}

#[derive(Default)]
struct Word {
    text: String,
    has_wildcard: bool,
}

impl Shell<'_> {
    /// Reads and expands the words up to the next `;`, `&&` or line.
    fn read_command(&mut self) -> Result<()> {
        while let Some(c) = self.rest.next() {
            match c {
                ';' | '\n' => break,
                '&' if self.rest.next_if_eq(&'&').is_some() => break,
                ' ' | '\t' => self.end_word()?,
                '#' if self.word.is_none() => {
                    while self.rest.next_if(|&it| it != '\n').is_some() {}
                }
                '~' if self.word.is_none() => return Err(not_followed(c)),
                '&' | '|' | '<' | '>' | '(' | ')' | '`' | '{' | '[' => return Err(not_followed(c)),
                '\\' => match self.rest.next() {
                    Some('\n') | None => {}
                    Some(escaped) => self.word().text.push(escaped),
                },
                '\'' => {
                    let text = self.read_up_to('\'').ok_or(BadLaunch::OpenQuote)?;
                    self.word().text.push_str(&text);
                }
                '"' => self.read_quoted()?,
                '$' => {
                    let value = self.read_variable()?;
                    value.chars().try_for_each(|c| self.push_unquoted(c))?;
                }
                _ => self.push_unquoted(c)?,
            }
        }
        self.end_word()
    }

    fn read_quoted(&mut self) -> Result<()> {
        if self.rest.clone().take(3).eq("$@\"".chars()) && self.word.is_none() {
            self.rest.nth(2);
            self.spend(self.parameters.iter().map(|it| it.len() + 1).sum())?;
            self.run.command.extend(self.parameters.iter().skip(1).cloned());
            return Ok(());
        }
        self.word();
        loop {
            let text = match self.rest.next().ok_or(BadLaunch::OpenQuote)? {
                '"' => return Ok(()),
                '`' => return Err(not_followed('`')),
                '$' if self.rest.peek() == Some(&'@') => return Err(not_followed("$@")),
                '$' => self.read_variable()?,
                '\\' if self.rest.next_if_eq(&'\n').is_some() => continue,
                '\\' => self.rest.next_if(|&it| "$`\"\\".contains(it)).unwrap_or('\\').into(),
                c => c.into(),
            };
            self.word().text.push_str(&text);
        }
    }

    /// Reads what follows a `$`, and returns what it stands for.
    fn read_variable(&mut self) -> Result<String> {
        let expression = match self.rest.peek().copied() {
            Some('{') => self.read_up_to('}').ok_or_else(|| not_followed("${"))?[1..].to_owned(),
            Some('0'..='9' | '@' | '*') => self.rest.next().into_iter().collect(),
            Some(c) if is_in_name(c) => {
                std::iter::from_fn(|| self.rest.next_if(|&it| is_in_name(it))).collect()
            }
            Some(c) if "(#?$!-'".contains(c) => return Err(not_followed(format!("${c}"))),
            _ => return Ok("$".into()),
        };
        let name_end = expression.find(|c| !is_in_name(c) && c != '@' && c != '*');
        let (name, operation) = expression.split_at(name_end.unwrap_or(expression.len()));
        let (rule, other) = operation.split_at(operation.find(['-', '+']).map_or(0, |at| at + 1));
        let value = self.value_of(name);
        let filled = value.clone().filter(|it| !it.is_empty());
        let value = match rule {
            _ if name.is_empty() || other.contains(['$', '`', '"', '\'', '\\']) => None,
            "" if other.is_empty() => Some(value.unwrap_or_default()),
            "-" => Some(value.unwrap_or(other.into())),
            ":-" => Some(filled.unwrap_or(other.into())),
            "+" => Some(value.map_or("", |_| other).into()),
            ":+" => Some(filled.map_or("", |_| other).into()),
            _ => None,
        };
        let value = value.ok_or_else(|| not_followed(format!("${{{expression}}}")))?;
        self.spend(value.len()).map(|()| value)
    }

    fn value_of(&mut self, name: &str) -> Option<String> {
        if let Ok(position) = name.parse::<usize>() {
            return self.parameters.get(position).cloned();
        }
        let known = match name {
            "@" | "*" => Some(self.parameters.get(1..).unwrap_or_default().join(" ")),
            "PWD" => self.run.site.real_path(".").ok().map(|it| it.display().to_string()),
            _ => self.own.get(name).cloned(),
        };
        known.or_else(|| {
            let value = self.run.site.variable(name).map(String::from);
            let Run { read_variables, unset_variables, .. } = &mut self.run;
            if value.is_some() { read_variables } else { unset_variables }.insert(name.into());
            value
        })
    }

    fn read_up_to(&mut self, end: char) -> Option<String> {
        let text = std::iter::from_fn(|| self.rest.next_if(|&it| it != end)).collect();
        self.rest.next().map(|_| text)
    }

    fn word(&mut self) -> &mut Word {
        self.word.get_or_insert_default()
    }

    /// The value of an assignment is neither split nor matched against files.
    fn push_unquoted(&mut self, c: char) -> Result<()> {
        let is_special = BLANKS.contains(&c) || WILDCARDS.contains(&c);
        if !is_special || self.is_in_assignment()? {
            self.word().text.push(c);
        } else if BLANKS.contains(&c) {
            self.end_word()?;
        } else {
            self.word().text.push(c);
            self.word().has_wildcard = true;
        }
        Ok(())
    }

    fn is_in_assignment(&mut self) -> Result<bool> {
        let assigns = |word: &String| assignment(word).is_some();
        let mut before = self.run.command.iter().enumerate();
        let is_in_one = before.all(|(at, word)| assigns(word) || at == 0 && word == "export")
            && self.word.as_ref().is_some_and(|it| assigns(&it.text));
        // Counted, since it reads the words again.
        self.spend(1 + self.run.command.len() / 16).map(|()| is_in_one)
    }

    fn end_word(&mut self) -> Result<()> {
        let Some(Word { text, has_wildcard }) = self.word.take() else { return Ok(()) };
        let paths = if has_wildcard { self.matching_paths(&text)? } else { Vec::new() };
        self.run.command.extend(if paths.is_empty() { vec![text] } else { paths });
        Ok(())
    }

    fn matching_paths(&mut self, pattern: &str) -> Result<Vec<String>> {
        let mut paths = vec![String::new()];
        for part in pattern.split_inclusive('/') {
            let (name, slash) = part.split_at(part.trim_end_matches('/').len());
            let matcher = WildMatch::new(name);
            for folder in mem::take(&mut paths) {
                let names = match name.contains(WILDCARDS) {
                    true => self.run.site.names_in(format!("{folder}.")),
                    false => vec![name.into()],
                };
                self.spend(names.iter().map(|it| folder.len() + it.len() + 1).sum())?;
                let fits = |it: &&String| {
                    matcher.matches(it) && (name.starts_with('.') || !it.starts_with('.'))
                };
                paths.extend(names.iter().filter(fits).map(|it| format!("{folder}{it}{slash}")));
            }
        }
        paths.retain(|path| self.run.site.has(path));
        paths.sort();
        Ok(paths)
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent += bytes;
        if self.spent > MAX_EXPANDED_BYTES {
            Err(Limit::Expansion(MAX_EXPANDED_BYTES).into())
        } else {
            Ok(())
        }
    }

    /// Carries out a command of the shell itself. `true` for any other, which stays in `run`.
    fn execute(&mut self) -> Result<bool> {
        let command = mem::take(&mut self.run.command);
        let (assigned, words) =
            command.split_at(command.iter().take_while(|it| assignment(it).is_some()).count());
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => assigned.iter().for_each(|it| self.assign(it, false)),
            ["export", names @ ..] => names.iter().for_each(|it| self.assign(it, true)),
            ["echo" | "printf" | "true" | ":" | "umask" | "ulimit", ..] => {}
            ["set", switches] if is_harmless(switches) && *switches != "-" => {}
            ["cd", folder] => {
                let real =
                    self.run.site.real_path(folder).ok().filter(|it| self.run.site.is_folder(it));
                let real = real.ok_or_else(|| Error::new(BadLaunch::NoWorkdir).at(folder))?;
                self.run.site = mem::take(&mut self.run.site).with_workdir(real);
            }
            ["exec", _, ..] => {
                self.run.command = [assigned, &words[1..]].concat();
                return Ok(true);
            }
            // What a program does may change the next one's launch.
            [program, ..] if self.rest.any(|c| !BLANKS.contains(&c)) => {
                return Err(not_followed(program));
            }
            _ => {
                self.run.command = command;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes `NAME=value`, or a name alone.
    fn assign(&mut self, word: &str, exports: bool) {
        let (name, value) =
            assignment(word).map_or((word, None), |(name, value)| (name, Some(value.to_owned())));
        let Some(value) = value.or_else(|| self.own.remove(name)) else { return };
        if exports || self.run.site.variable(name).is_some() {
            self.own.remove(name);
            self.run.site = mem::take(&mut self.run.site).with_variable(name, &value);
        } else {
            self.own.insert(name.into(), value);
        }
    }
}
