//! Times the rounds of one run.

use std::process::Command;
use std::time::{Duration, Instant};

use regex_automata::meta::Regex;
use wait4::ResUse;

use super::error::NotMeasured;
use super::interrupt::Interrupt;
use super::model::Run;
use super::process::{Event, Process};
use crate::deployment::launch::echo::Secrets;
use crate::deployment::{Launch, Word};
use crate::error::{Error, ErrorKind, Result};

pub(crate) const MAX_ROUNDS: usize = 10_000;
/// The load command finds here what the expression for "ready" caught, such as a port.
const READY_VARIABLE: &str = "AOTSCOPE_READY";
const MAX_SHOWN_CHARACTERS: usize = 300;
const LAUNCH: &str = "the launch";

/// What a round is.
pub(crate) enum Rounds {
    WholeProcess,
    /// The time up to each line that matches. After `most` of them, the launch is stopped.
    OfLines {
        line: Regex,
        most: Option<usize>,
    },
    /// The time up to the line `ready`, and then `count` runs of a command.
    OfLoad {
        ready: Regex,
        load: String,
        count: usize,
    },
}

pub(super) struct Stopwatch<'a> {
    pub rounds: &'a Rounds,
    pub time_limit: Duration,
    pub interrupt: &'a Interrupt,
}

impl Stopwatch<'_> {
    pub fn time(&self, launch: &Launch) -> Result<Run> {
        let start = &launch.start;
        let mut java = Command::new(&launch.runtime.java);
        java.args(start.arguments.iter().map(Word::exposed))
            .current_dir(start.workdir.as_ref().ok_or(NotMeasured::NotHere)?);
        java.envs(start.variables.iter().map(|(name, value)| (name, value.exposed())));
        let line = match self.rounds {
            Rounds::WholeProcess => None,
            Rounds::OfLines { line, .. } | Rounds::OfLoad { ready: line, .. } => Some(line),
        };
        let mut jvm = Process::start(java, line).map_err(cannot_run)?;
        let rounds = match self.rounds {
            Rounds::WholeProcess => {
                self.until_success(&mut jvm, LAUNCH, launch).map(|time| vec![time])
            }
            Rounds::OfLines { most, .. } => {
                self.between_lines(&mut jvm, *most).map_err(|it| with_output(it, &jvm, launch))
            }
            Rounds::OfLoad { load, count, .. } => self.under_load(&mut jvm, load, *count, launch),
        }?;
        let usage = jvm.stop().map_err(cannot_run)?.rusage;
        // The logarithm of a round is taken, so it may not be 0.
        let millis = |time: Duration| time.as_micros().max(1) as f64 / 1e3;
        Ok(Run {
            rounds_ms: rounds.into_iter().map(millis).collect(),
            cpu_ms: millis(usage.utime + usage.stime),
        })
    }

    /// `what` says what has not happened, if the time runs out.
    fn next(&self, process: &mut Process, what: &'static str) -> Result<Event> {
        let since = Instant::now();
        while since.elapsed() < self.time_limit {
            self.interrupt.check()?;
            if let Some(event) = process.poll().map_err(cannot_run)? {
                return Ok(event);
            }
        }
        Err(NotMeasured::TimedOut { what, seconds: self.time_limit.as_secs() }.into())
    }

    fn until_success(
        &self,
        process: &mut Process,
        who: &'static str,
        launch: &Launch,
    ) -> Result<Duration> {
        let what =
            if who == LAUNCH { "the launch did not end" } else { "the load command did not end" };
        let time = self.next(process, what).and_then(|event| match event {
            Event::Ended(at, usage) => require_success(who, usage).map(|()| at - process.started),
            Event::Line(..) => unreachable!("no line is watched for"),
        });
        time.map_err(|error| with_output(error, process, launch))
    }

    fn between_lines(&self, jvm: &mut Process, most: Option<usize>) -> Result<Vec<Duration>> {
        let (mut rounds, mut last) = (Vec::new(), jvm.started);
        while Some(rounds.len()) != most {
            match self.next(jvm, "the launch neither printed a line for --round nor ended")? {
                Event::Line(..) if rounds.len() == MAX_ROUNDS => {
                    return Err(NotMeasured::TooManyRounds(MAX_ROUNDS).into());
                }
                Event::Line(at, _) => rounds.push(at - std::mem::replace(&mut last, at)),
                Event::Ended(_, usage) => {
                    require_success(LAUNCH, usage)?;
                    break;
                }
            }
        }
        match rounds.is_empty() {
            true => Err(NotMeasured::EndedEarly("without a line that matches --round").into()),
            false => Ok(rounds),
        }
    }

    fn under_load(
        &self,
        jvm: &mut Process,
        load: &str,
        count: usize,
        launch: &Launch,
    ) -> Result<Vec<Duration>> {
        let ready =
            self.next(jvm, "the launch printed no line for --ready").and_then(
                |event| match event {
                    Event::Line(at, caught) => Ok((at, caught)),
                    Event::Ended(_, usage) => {
                        require_success(LAUNCH, usage)?;
                        Err(NotMeasured::EndedEarly("without a line that matches --ready").into())
                    }
                },
            );
        let (at, caught) = ready.map_err(|error| with_output(error, jvm, launch))?;
        jvm.ignore_lines();
        let mut rounds = vec![at - jvm.started];
        for _ in 0..count {
            let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
            let mut command = Command::new(shell);
            command.args([flag, load]).env(READY_VARIABLE, &caught);
            let mut process = Process::start(command, None).map_err(cannot_run)?;
            let time = self.until_success(&mut process, "the load command", launch);
            // A service that has died explains a failed load, and makes a quick one worthless.
            if jvm.has_ended().map_err(cannot_run)? {
                return Err(with_output(NotMeasured::EndedEarly("under load").into(), jvm, launch));
            }
            rounds.push(time?);
        }
        Ok(rounds)
    }
}

fn require_success(who: &'static str, usage: ResUse) -> Result<()> {
    if usage.status.success() {
        Ok(())
    } else {
        Err(NotMeasured::Failed(who, usage.status.to_string()).into())
    }
}

fn with_output(error: Error, process: &Process, launch: &Launch) -> Error {
    if let Some(NotMeasured::Interrupted) = error.cause_as() {
        return error;
    }
    let secrets = Secrets::of(&launch.start);
    // The JVM repeats each variable that gives it options.
    let lines = process.last_lines().into_iter().filter(|line| !line.contains("Picked up "));
    let lines = Vec::from_iter(
        lines.map(|line| secrets.mask(&line).chars().take(MAX_SHOWN_CHARACTERS).collect()),
    );
    let title = if lines.is_empty() { "It printed nothing." } else { "Its output ends with:" };
    error.with_details([title.into()].into_iter().chain(lines).collect())
}

fn cannot_run(error: std::io::Error) -> Error {
    Error::worded(ErrorKind::Io, format!("a command cannot be run: {error}")).caused_by(error)
}
