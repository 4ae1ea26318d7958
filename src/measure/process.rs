//! A running command, whose output is watched for a line. It never outlives its value.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use regex_automata::meta::Regex;
use wait4::{ResUse, Wait4};

/// A longer line counts as several.
const MAX_LINE_BYTES: u64 = 1 << 16;
const LAST_LINES: usize = 15;
/// A reader that is so many matches ahead waits, and so does the command.
const MAX_WAITING_MATCHES: usize = 1 << 14;
const POLL: Duration = Duration::from_millis(50);
/// A process closes its output a moment before it ends.
const POLL_AT_THE_END: Duration = Duration::from_micros(200);
const TIME_TO_SHUT_DOWN: Duration = Duration::from_secs(5);

pub(super) enum Event {
    /// With the first group of the expression, or else all that it matched.
    Line(Instant, String),
    Ended(Instant, ResUse),
}

pub(super) struct Process {
    child: Child,
    pub started: Instant,
    matches: Receiver<Event>,
    last_lines: Arc<Mutex<VecDeque<Vec<u8>>>>,
    end: Option<(Instant, ResUse)>,
}

impl Process {
    pub fn start(mut command: Command, line: Option<&Regex>) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        // In a group of its own, it can be stopped together with all that it has started.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let ((sender, matches), last_lines) =
            (mpsc::sync_channel(MAX_WAITING_MATCHES), Arc::default());
        let (line, lines) = (line.cloned(), Arc::clone(&last_lines));
        thread::Builder::new().spawn(move || watch(output, line.as_ref(), &sender, &lines))?;
        let started = Instant::now();
        Ok(Self { child: command.spawn()?, started, matches, last_lines, end: None })
    }

    /// `None` if nothing has happened for a moment. All lines come before the end.
    pub fn poll(&mut self) -> io::Result<Option<Event>> {
        match self.matches.recv_timeout(POLL) {
            Ok(line) => return Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_AT_THE_END),
            // A child of its own may keep the output open. Its last lines have had their time by the next poll.
            Err(RecvTimeoutError::Timeout) if self.end.is_none() => {
                return self.has_ended().map(|_| None);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        self.has_ended()?;
        Ok(self.end.map(|(at, usage)| Event::Ended(at, usage)))
    }

    pub fn has_ended(&mut self) -> io::Result<bool> {
        if self.end.is_none() {
            self.end = self.child.try_wait4()?.map(|usage| (Instant::now(), usage));
        }
        Ok(self.end.is_some())
    }

    /// Without a listener, the reader goes on reading and never waits.
    pub fn ignore_lines(&mut self) {
        self.matches = mpsc::sync_channel(0).1;
    }

    pub fn last_lines(&self) -> Vec<String> {
        let lines = self.last_lines.lock().unwrap_or_else(PoisonError::into_inner);
        lines.iter().map(|line| String::from_utf8_lossy(line).into_owned()).collect()
    }

    /// Asks the process to end first, so that a service can give up its locks and ports.
    pub fn stop(&mut self) -> io::Result<ResUse> {
        let asked = Instant::now();
        self.signal(false);
        loop {
            self.has_ended()?;
            if let Some((_, usage)) = self.end {
                return Ok(usage);
            } else if asked.elapsed() > TIME_TO_SHUT_DOWN {
                self.signal(true);
            }
            // The process could not end while it waits to print.
            self.matches.try_iter().for_each(drop);
            thread::sleep(Duration::from_millis(2));
        }
    }

    #[cfg(unix)]
    fn signal(&mut self, is_forced: bool) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(
            Pid::from_child(&self.child),
            if is_forced { Signal::KILL } else { Signal::TERM },
        );
    }

    #[cfg(not(unix))]
    fn signal(&mut self, _: bool) {
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.stop();
        self.signal(true);
    }
}

fn watch(
    output: PipeReader,
    wanted: Option<&Regex>,
    matches: &SyncSender<Event>,
    last_lines: &Mutex<VecDeque<Vec<u8>>>,
) {
    let mut output = BufReader::new(output);
    let mut wanted = wanted.map(|regex| (regex, regex.create_captures()));
    loop {
        let mut line = Vec::new();
        if !output
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|bytes| bytes > 0)
        {
            return;
        }
        let at = Instant::now();
        while line.pop_if(|byte| b"\r\n".contains(byte)).is_some() {}
        if let Some((regex, captures)) = &mut wanted {
            regex.captures(&line, captures);
            if let Some(part) = captures.get_group(1).or(captures.get_group(0)) {
                let _ = matches.send(Event::Line(
                    at,
                    String::from_utf8_lossy(&line[part.range()]).into_owned(),
                ));
            }
        }
        let mut lines = last_lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == LAST_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }
}
