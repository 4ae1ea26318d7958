//! Holds the reader against the real shells, on drawn scripts. `AOTSCOPE_SEED` chooses the draws.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use tempfile::TempDir;

use crate::deployment::error::BadLaunch;
use crate::deployment::launch::Followed;
use crate::system::Site;

const SCRIPTS: usize = 6000;
/// Only `sh` must be installed.
const SHELLS: [&[&str]; 3] = [&["sh"], &["bash"], &["busybox", "sh"]];
/// A stand-in for `java`, which prints its working folder, its variables and its words.
const JAVA: &str =
    "#!/bin/sh\nprintf '%s\\0' '' \"$(pwd -P)\"; /usr/bin/env -0; printf '%s\\0' '' \"$@\"\n";
/// Each shell sets these for itself, and the JVM reads none of them.
const NOT_COMPARED: [&str; 4] = ["PWD", "OLDPWD", "SHLVL", "_"];

/// Pieces of a word.
const COMMON: &[&str] = &[
    "a",
    "-Dx=1",
    "b.jar",
    "=",
    ",",
    ":",
    "é",
    "$A",
    "$B",
    "$E",
    "$U",
    "${A}",
    "\"$A\"",
    "\"$U\"",
    "\"x $B\"",
    "'$A y'",
    "\"\"",
    "''",
    "\\ ",
    "\\$",
    "\"\\a\\\"\"",
    "${U:-d e}",
    "${E:-*.jar}",
    "${E-d}",
    "\"${U-d  e}\"",
    "${A:+p q}",
    "${U+p}",
    "$1",
    "$3",
    "${0}",
    "$PWD",
    "*.jar",
    "lib/*",
    "?.jar",
    "gc*",
    "$G",
    "#",
    "}",
    "]",
    "!",
    "A=",
    "X=1",
    "\\\n",
];
const RARE: &[&str] = &[
    "\"$@\"",
    "$@",
    "${@}",
    "\"$*\"",
    "$*",
    "\"x$@\"",
    "~",
    "~/x",
    ":~",
    "{a,b}",
    "$",
    "$$",
    "$?",
    "$(echo)",
    "`echo`",
    "$'a'",
    "$\"a\"",
    "${#A}",
    "${A%a}",
    "${U:=d}",
    "${U:?}",
    "${U:-$A}",
    "${U:-~}",
    "${U:-a;b}",
    "${U:-#}",
    "${10}",
    "$10",
    "$IFS",
    "$RANDOM",
    "$HOSTNAME",
    "$_",
    "$S",
    "[ab].jar",
    "[",
    "'*'",
    "*",
    ".*",
    "*/",
    "*/c.jar",
    "lib//*",
    "\\",
    "\"",
    "'",
    "&",
    "|",
    ";",
    "&&",
    "\n",
    "\r",
    "(",
    "<",
];
const NAMES: &[&str] = &[
    "A",
    "B",
    "U",
    "X",
    "JAVA_TOOL_OPTIONS",
    "A",
    "U",
    "X",
    "IFS",
    "PWD",
    "1X",
    "\"X\"",
    "UID",
    "LANG",
];
const FOLDERS: &[&str] = &[
    "lib",
    "link",
    "..",
    "link/..",
    "lib/deep/",
    "./lib/../lib",
    "none",
    "none/..",
    "-",
    "a.jar",
    "\"$PWD\"",
    "$U",
];
const OTHERS: &[&str] = &[
    "set -e",
    "set -u",
    "set -eux",
    "set -f",
    "set -- a",
    "umask 022",
    "umask 9",
    ":",
    "true",
    "false",
    "",
    "exec",
    "export",
    "# a",
];

fn pick(rng: &mut Rng, from: &[&'static str]) -> &'static str {
    from[rng.usize(..from.len())]
}

fn word(rng: &mut Rng) -> String {
    let piece = |rng: &mut Rng| {
        let from = if rng.u8(..9) == 0 { RARE } else { COMMON };
        pick(rng, from)
    };
    (0..rng.usize(1..4).min(rng.usize(1..4))).map(|_| piece(rng)).collect()
}

fn assignments(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| format!("{}={} ", pick(rng, NAMES), word(rng))).collect()
}

fn script(rng: &mut Rng) -> String {
    let mut script = String::new();
    for _ in 0..rng.usize(..4) {
        let count = rng.usize(1..3);
        script += &match rng.u8(..10) {
            0..=2 => assignments(rng, count),
            3 | 4 => format!("export {}", assignments(rng, count)),
            5 => format!("export {}", pick(rng, NAMES)),
            6 => format!("cd {}", pick(rng, FOLDERS)),
            7 => format!("{}true {}", assignments(rng, count - 1), word(rng)),
            _ => pick(rng, OTHERS).into(),
        };
        script += pick(rng, &["; ", " && ", "\n", " &&\n", ";\n\n"]);
    }
    let count = rng.usize(..6).saturating_sub(3);
    script += &assignments(rng, count);
    script += pick(
        rng,
        &["exec java", "exec java", "java", "java", "'exec' \\java", "$U java", "exec X=1 java"],
    );
    script.extend((0..rng.usize(..5)).map(|_| format!(" {}", word(rng))));
    script + pick(rng, &["", "", "", ";", "\n", " # end", " \"$@\"", " ${0} ${@}", "; echo"])
}

struct Lab {
    folder: TempDir,
    variables: BTreeMap<String, String>,
}

/// The working folder, the variables and the words that `java` gets.
type Started = (String, BTreeMap<String, String>, Vec<String>);

impl Lab {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        ["bin", "app/lib/deep"].iter().for_each(|it| fs::create_dir_all(path(it)).unwrap());
        for file in ["a.jar", "B.jar", "b.jar", ".c.jar", "lib/c.jar", "lib/d e.jar", "lib/é.jar"]
        {
            fs::write(path("app").join(file), "").unwrap();
        }
        symlink("lib/deep", path("app/link")).unwrap();
        fs::write(path("bin/java"), JAVA).unwrap();
        fs::set_permissions(path("bin/java"), fs::Permissions::from_mode(0o755)).unwrap();
        let programs = format!("{}:/usr/bin:/bin", path("bin").display());
        let variables = [
            ("PATH", &*programs),
            ("A", "-Da=1  -Db"),
            ("B", " b\t"),
            ("E", ""),
            ("G", "*.jar -Xlog:gc*"),
            ("S", "a\\* \\["),
        ];
        Self {
            variables: variables.map(|(name, value)| (name.into(), value.into())).into(),
            folder,
        }
    }

    fn real(&self, shell: &[&str], arguments: &[String]) -> Option<Started> {
        let mut command = Command::new(shell[0]);
        command.args(&shell[1..]).args(arguments).current_dir(self.folder.path().join("app"));
        let output = command.env_clear().envs(&self.variables).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        // What the script itself has printed comes first.
        let mut parts = printed.split_terminator('\0').skip(1);
        let folder = parts.next()?.into();
        let variables = parts.by_ref().map_while(|it| it.split_once('='));
        let variables = variables
            .filter(|it| !NOT_COMPARED.contains(&it.0))
            .map(|it| (it.0.into(), it.1.into()));
        Some((folder, variables.collect(), parts.map(String::from).collect()))
    }

    /// `None` if it is refused, and `Some(None)` if the shell is said to stop.
    fn ours(&self, name: &str, arguments: &[String]) -> Option<Option<Started>> {
        let site = Site::default().with_workdir(self.folder.path().join("app"));
        let site =
            self.variables.iter().fold(site, |site, (name, value)| site.with_variable(name, value));
        let followed = match Followed::from([&[name.into()], arguments].concat(), &site) {
            Ok(followed) => followed,
            Err(error) => {
                return matches!(error.cause_as(), Some(BadLaunch::UnsetVariable(_)))
                    .then_some(None);
            }
        };
        let mut variables = followed.site.variables();
        variables.remove("PWD");
        let folder = followed.site.real_path(".").unwrap().display().to_string();
        Some(Some((folder, variables, followed.arguments)))
    }

    /// Whether it was followed.
    fn compare(&self, arguments: &[String]) -> bool {
        let is_installed =
            |name| ["/bin", "/usr/bin"].iter().any(|it| Path::new(it).join(name).exists());
        let shells = SHELLS.into_iter().filter(|shell| shell[0] == "sh" || is_installed(shell[0]));
        let followed = shells.filter_map(|shell| {
            let ours = self.ours(shell[shell.len() - 1], arguments)?;
            assert_eq!(ours, self.real(shell, arguments), "{shell:?} {arguments:?}");
            ours
        });
        followed.count() > 0
    }
}

#[test]
fn a_script_is_refused_or_starts_what_the_real_shell_starts() {
    let mut rng = Rng::with_seed(env::var("AOTSCOPE_SEED").map_or(1, |it| it.parse().unwrap()));
    let (lab, mut followed) = (Lab::new(), 0);
    for _ in 0..SCRIPTS {
        let switches = pick(&mut rng, &["-c", "-c", "-c", "-ec", "-uc"]);
        let parameters = ["zero", "one  1", "", "*.jar"].into_iter().take(rng.usize(..5));
        let arguments =
            [switches.into(), script(&mut rng)].into_iter().chain(parameters.map(String::from));
        followed += usize::from(lab.compare(&Vec::from_iter(arguments)));
    }
    println!("{followed} of {SCRIPTS} scripts were followed");
    assert!(
        followed > SCRIPTS / 6,
        "refusing everything would pass too, and {followed} were followed"
    );
}

#[test]
fn scripts_that_are_easy_to_misread_are_followed_or_refused() {
    let lab = Lab::new();
    for (script, is_followed) in [
        ("A=x B=\"$A\"; exec java $B", true),
        ("export X; X=v; exec java", true),
        ("cd link; cd ..; exec java *.jar $PWD", true),
        ("exec java $A -Xlog:gc* -Dhosts=[::1] -jar a.jar ${0} ${@}", true),
        ("set -eu; exec java $U", false),
        ("IFS=,; O=a,b; exec java $O", false),
        ("C=~/x; exec java $C", false),
        ("exec java \"$@\"x", false),
        ("\"X=1\" java", false),
        ("&& java", false),
        ("java a\\", false),
    ] {
        assert_eq!(lab.compare(&["-c".into(), script.into()]), is_followed, "{script}");
    }
}
