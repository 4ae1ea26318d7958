//! `measure` on real JVMs. No test rests on a time: `benches/measure.py` has those.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

fn command(jvm: &Jvm, options: &[&str], launch: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(jvm.work.path("")).args(["measure", "app.aot"]).args(options).arg("--");
    command.arg(jvm.home.join("bin/java")).args(launch);
    command
}

#[track_caller]
fn printed(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

#[track_caller]
fn measured(jvm: &Jvm, options: &[&str], launch: &[&str]) -> Value {
    serde_json::from_str(&printed(
        &mut command(jvm, &[options, &["--format", "json"]].concat(), launch),
        0,
    ))
    .unwrap()
}

fn trained() -> impl Iterator<Item = Jvm> {
    each_jdk("Timed").inspect(|jvm| drop(jvm.train(&[], &["say"])))
}

fn rounds(measured: &Value) -> BTreeSet<usize> {
    let runs = items(&measured["variants"]).iter().flat_map(|it| items(&it["runs"]));
    runs.map(|run| items(&run["rounds_ms"]).len()).collect()
}

#[track_caller]
fn assert_no_process_is_left(jvm: &Jvm, count: usize) {
    let pids = fs::read_to_string(jvm.work.path("pids.txt")).unwrap();
    assert_eq!(pids.lines().count(), count);
    // One that has ended has no command line, even before its new parent has collected it.
    let is_running =
        |pid: &str| fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|it| !it.is_empty());
    let is_any_left = (0..100).all(|_| {
        pids.lines().any(is_running) && {
            thread::sleep(Duration::from_millis(20));
            true
        }
    });
    assert!(!is_any_left, "{pids}");
    fs::remove_file(jvm.work.path("pids.txt")).unwrap();
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn each_variant_has_its_options_whatever_the_launch_and_the_environment_set() {
    for jvm in trained() {
        jvm.work.file("arguments", "-XX:AOTCache=app.aot -Dfile=kept");
        let mut command = command(
            &jvm,
            &["--runs", "2"],
            &["@arguments", "-XX:AOTMode=on", "-jar", "app.jar", "options"],
        );
        command
            .env("JAVA_TOOL_OPTIONS", r#"-XX:AOTCache=other.aot -Dtext="it's 2""#)
            .env("_JAVA_OPTIONS", "-XX:AOTMode=off");
        assert_has(&printed(&mut command, 0), &["the whole run", "2 runs of each variant"]);

        let seen = fs::read_to_string(jvm.work.path("options.txt"))
            .unwrap()
            .replace(&jvm.work.path(""), "");
        let expected = [
            "[-Dtext=it's 2, -Dfile=kept]",
            "[-Dtext=it's 2, -XX:AOTCache=app.aot, -Dfile=kept]",
            "[-Dtext=it's 2, -XX:AOTCache=app.aot, -XX:+UnlockDiagnosticVMOptions, -XX:-AOTReplayTraining, -Dfile=kept]",
        ];
        let turns = Vec::from_iter(seen.lines());
        assert_eq!(
            Vec::from_iter(turns.chunks(3).map(|it| BTreeSet::from_iter(it.to_vec()))),
            vec![expected.into(); 2]
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_round_is_a_line_or_a_run_of_the_load() {
    for jvm in trained() {
        let launch = ["-Dpassword=hunter22", "-jar", "app.jar", "say", "say", "nap", "say"];
        let by_lines =
            measured(&jvm, &["--runs", "2", "--round", r"port \d+$", "-o", "times.html"], &launch);
        assert_eq!(strings(&by_lines["variants"], "name"), ["no-cache", "cache", "no-profiles"]);
        assert_eq!(
            strings(&by_lines["comparisons"], "phase"),
            ["first", "first", "warm-up", "warm-up", "warm", "warm"]
        );
        assert_eq!(rounds(&by_lines), [3].into());
        assert!(by_lines["variants"][0]["runs"][0]["cpu_ms"].as_f64() > Some(1.0));
        let page = fs::read_to_string(jvm.work.path("times.html")).unwrap();
        assert_eq!(page.matches("<polygon").count(), 6);
        assert!(
            page.contains("-Dpassword=***") && !(page + &by_lines.to_string()).contains("hunter22")
        );

        let service = ["-jar", "app.jar", "pid", "child", "say", "say", "hang"];
        assert_eq!(
            rounds(&measured(&jvm, &["--runs", "1", "--round", "port", "--rounds", "2"], &service)),
            [2].into()
        );
        assert_no_process_is_left(&jvm, 6);
        let options = [
            "--runs",
            "1",
            "--ready",
            r"port (\d+)",
            "--load",
            "echo $AOTSCOPE_READY >>loads.txt",
            "--rounds",
            "4",
        ];
        assert_eq!(rounds(&measured(&jvm, &options, &service)), [5].into());
        assert_eq!(fs::read_to_string(jvm.work.path("loads.txt")).unwrap(), "4711\n".repeat(12));
        assert_no_process_is_left(&jvm, 6);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_launch_that_goes_wrong_gets_its_cause_and_the_end_of_its_output() {
    for jvm in trained() {
        let service = |load| ["--timeout", "3", "--ready", "ready", "--load", load];
        for (options, steps, parts) in [
            (&[][..], "fail", &["the launch failed (exit status: 1)", "no database for ***"][..]),
            (&["--timeout", "3"], "say hang", &["did not end within 3 s", "ready on port"]),
            (
                &["--round", "round"],
                "say",
                &["ended without a line that matches --round", "ready on port"],
            ),
            (&service("true"), "hang", &["no line for --ready within 3 s", "It printed nothing"]),
            (
                &service("echo refused; exit 7"),
                "say hang",
                &["the load command failed (exit status: 7)", "refused"],
            ),
            (&service("sleep 600"), "say hang", &["the load command did not end within 3 s"]),
            (&service("sleep 1"), "say fail", &["ended under load", "no database"]),
        ] {
            let launch = ["-Dpassword=hunter22", "-jar", "app.jar", "pid", "child"]
                .into_iter()
                .chain(steps.split(' '));
            assert_has(&printed(&mut command(&jvm, options, &Vec::from_iter(launch)), 2), parts);
            assert_no_process_is_left(&jvm, 2);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_launch_that_cannot_be_compared_is_not_started() {
    for jvm in trained() {
        jvm.work.file("vm-options", "-XX:AOTCache=app.aot");
        for (options, flag, parts) in [
            (&[][..], "-XX:AOTCacheOutput=app.aot", &["writes a cache"][..]),
            (
                &[],
                "-XX:-UseCompressedOops",
                &["does not use the cache", "Rejected", "UseCompressedOops"],
            ),
            (
                &[],
                "-XX:VMOptionsFile=vm-options",
                &["-XX:AOTCache=app.aot comes from a file of options"],
            ),
            (&["-o", "app.aot"], "-Da=b", &["an input of the command"]),
            (&["-o", "absent/times.html"], "-Da=b", &["there is no folder absent"]),
        ] {
            assert_has(
                &printed(&mut command(&jvm, options, &[flag, "-jar", "app.jar", "pid"]), 2),
                parts,
            );
        }
        assert!(!fs::exists(jvm.work.path("pids.txt")).unwrap());
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn an_interrupt_leaves_no_process_behind() {
    for jvm in trained() {
        for signal in ["-INT", "-TERM"] {
            let mut command = command(&jvm, &[], &["-jar", "app.jar", "child", "pid", "hang"]);
            let mut measuring = command.stderr(Stdio::null()).spawn().unwrap();
            while !fs::read_to_string(jvm.work.path("pids.txt"))
                .is_ok_and(|it| it.lines().count() == 2)
            {
                assert_eq!(measuring.try_wait().unwrap(), None);
                thread::sleep(Duration::from_millis(20));
            }
            printed(
                Command::new("sh").args(["-c", &format!("kill {signal} {}", measuring.id())]),
                0,
            );
            assert_eq!(measuring.wait().unwrap().code(), Some(2));
            assert_no_process_is_left(&jvm, 2);
        }
    }
}
