//! Data flows one way: bytes, model, analysis, report. No import may run against that.

use std::fs;
use std::path::{Path, PathBuf};

/// Each floor, and what its code may name after `crate::`.
const FLOORS: [(&str, &[&str]); 5] = [
    ("model", &["error", "model"]),
    ("read", &["error", "model", "read"]),
    ("analysis", &["error", "model", "analysis"]),
    ("report", &["error", "model", "analysis", "report"]),
    ("cli", &["error", "model", "read", "analysis", "report", "cli"]),
];

/// Words that only some floors may use.
const RESERVED: [(&str, &[&str]); 7] = [
    ("clap", &["cli"]),
    ("maud", &["report"]),
    ("memmap2", &["read"]),
    ("binrw", &["read"]),
    ("fs::", &["read", "cli"]),
    ("::open(", &["read", "cli"]),
    // An analysis has no sentence to build.
    ("format!", &["model", "read", "report", "cli"]),
];

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// `depth` is how many modules below the crate's root the file is.
fn breaches(floor: &str, depth: usize, source: &str) -> Vec<String> {
    let (_, allowed) = FLOORS.iter().find(|(name, _)| *name == floor).unwrap();
    let product = source.split("#[cfg(test)]\nmod tests").next().unwrap();
    let up_to_root = "super::".repeat(depth);
    let is_breach = |line: &&str| {
        let names_other_floor = ["crate::", &up_to_root]
            .iter()
            .flat_map(|root| line.split(root).skip(1))
            .any(|path| !allowed.iter().any(|floor| path.starts_with(floor)));
        names_other_floor
            || RESERVED.iter().any(|(word, floors)| line.contains(word) && !floors.contains(&floor))
    };
    let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.filter(is_breach).map(String::from).collect()
}

#[test]
fn no_import_runs_against_the_floors() {
    for (floor, _) in FLOORS {
        let files = rust_files(&Path::new("src").join(floor));
        assert!(files.len() > 5, "{floor}");
        for file in files {
            let depth = file.components().count() - 1 - usize::from(file.ends_with("mod.rs"));
            let source = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
            assert_eq!(breaches(floor, depth, &source), [""; 0], "{}", file.display());
        }
    }
}

#[test]
fn each_way_around_them_is_seen() {
    for line in [
        "use crate::read::Source;",
        "use crate::{model::rule::Rule, report::prose};",
        "use crate::Cache;",
        "let text = super::super::report::prose::counted(1, noun);",
        "#[derive(clap::ValueEnum)]",
        "let run = Training::open(path)?;",
    ] {
        assert_eq!(breaches("analysis", 2, line), [line]);
    }
    assert_eq!(breaches("analysis", 2, "use super::terms;\nuse crate::model::rule;"), [""; 0]);
}
