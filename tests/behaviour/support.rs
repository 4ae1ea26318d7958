use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;

pub const JDKS: [u32; 4] = [25, 26, 27, 28];
pub const CASES: &str = "tests/fixtures/v1/cases.json";
pub const LOG: &str = "tests/fixtures/jdk25/production.log";
pub const LOG_OPTION: &str = "-Xlog:class+load,jit+compilation=debug,jit+inlining=debug,nmethod+install,deoptimization=debug,training=debug:file=production.log:uptimenanos,tid,tags:filecount=0";
pub const BINARY: &str = env!("CARGO_BIN_EXE_aotscope");

pub fn unpack(fixture: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let file = File::open(format!("tests/fixtures/{fixture}.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn unpack_text(fixture: &str) -> String {
    String::from_utf8_lossy(&unpack(fixture)).into_owned()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// The path of a JDK's cache, unpacked.
pub fn cache(jdk: u32) -> &'static str {
    static PATHS: [OnceLock<String>; JDKS.len()] = [const { OnceLock::new() }; JDKS.len()];
    PATHS[JDKS.iter().position(|&known| known == jdk).unwrap()].get_or_init(|| {
        // Renamed into place, because another test process may have the old one mapped.
        let mut file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        file.write_all(&unpack(&format!("jdk{jdk}/planted.aot"))).unwrap();
        let path = format!("{}/planted-{jdk}.aot", env!("CARGO_TARGET_TMPDIR"));
        file.persist(&path).unwrap();
        path
    })
}

/// A folder for a test's own files.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(args: &[&str]) -> Run {
    run_with_input(args, &[])
}

pub fn run_with_input(args: &[&str], input: &[u8]) -> Run {
    run_with(args, &[], input)
}

pub fn run_with(args: &[&str], variables: &[(&str, &str)], input: &[u8]) -> Run {
    let mut command = Command::new(BINARY);
    // So wide that no sentence is wrapped. The tests of `first_screens` and the manual's examples have the default width.
    command.args(args).env_remove("CLICOLOR_FORCE").env("COLUMNS", "10000");
    command.envs(variables.iter().copied());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may refuse the input before the end.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// The output of a command that must succeed.
#[track_caller]
pub fn text(args: &[&str]) -> String {
    let run = run(args);
    assert_eq!(run.code, 0, "{args:?}: {}{}", run.stdout, run.stderr);
    run.stdout
}

/// The output of a command that must succeed, as wide as it is by default.
#[track_caller]
pub fn first_screen(args: &[&str]) -> String {
    let run = run_with(args, &[("COLUMNS", "")], b"");
    assert_eq!(run.code, 0, "{args:?}: {}{}", run.stdout, run.stderr);
    run.stdout
}

#[track_caller]
pub fn json(args: &[&str]) -> Value {
    serde_json::from_str(&text(&[args, &["--format", "json"]].concat())).unwrap()
}

/// The message of a command that must be refused.
#[track_caller]
pub fn error(args: &[&str]) -> String {
    let run = run(args);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{args:?}: {}", run.stderr);
    run.stderr
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// One key of each object in a list.
#[track_caller]
pub fn strings<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

/// Makes the CRCs of an edited cache match again, as if a JVM had written it so.
pub fn reseal(cache: &mut [u8]) {
    let number =
        |cache: &[u8], at: usize| u32::from_le_bytes(*cache[at..].first_chunk().unwrap()) as usize;
    for region in (0..5).map(|index| 24 + 96 * index) {
        let crc =
            crc32fast::hash(&cache[number(cache, region + 24)..][..number(cache, region + 40)]);
        cache[region..region + 4].copy_from_slice(&crc.to_le_bytes());
    }
    let crc = crc32fast::hash(&cache[16..number(cache, 12)]);
    cache[4..8].copy_from_slice(&crc.to_le_bytes());
}

/// The name of each command that `--help` lists.
pub fn commands() -> Vec<String> {
    let help = text(&["--help"]);
    let lines = help.lines().take_while(|line| *line != "Options:");
    lines
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

/// Only a known header of JDK 25 or 26 vouches that no string is from training. Under another header, the same
/// strings are listed, and those that no field holds count as training's. This is that count.
#[track_caller]
pub fn training_strings_under_another_header(known: &str, unknown: &str) -> Value {
    let [by_known, by_unknown] = [known, unknown].map(|it| json(&["strings", it, "--all"]));
    let [known_texts, unknown_texts] =
        [&by_known, &by_unknown].map(|it| BTreeSet::from_iter(strings(&it["strings"], "text")));
    assert!(known_texts == unknown_texts);
    let [known, unknown] = [by_known, by_unknown].map(|it| it["counts"].clone());
    match known["training"] == 0 {
        true => assert!(unknown["training"].as_u64() <= known["jdk"].as_u64(), "{unknown}"),
        false => assert_eq!(known, unknown),
    }
    unknown["training"].clone()
}

/// The snapshot of the cache `known`, as it must be for `unknown`, which is the same file with another header.
#[track_caller]
pub fn expected_snapshot(known: &str, unknown: &str) -> Value {
    let mut snapshot = json(&["snapshot", known, "--all"]);
    snapshot["training_strings"] = training_strings_under_another_header(known, unknown);
    snapshot
}
