//! Reads the lines of `-Xlog:jit+inlining=debug`, and gives each to the C2 compile that wrote it.

use foldhash::HashMap;

use super::decorations::Decorations;
use super::name::{Name, text_at_end_of};
use super::stopwatch::Moment;
use crate::production::decisions::{C2Compile, Decision, Decisions, LoggedId, Outcome};
use crate::production::method::LoggedMethod;
use crate::training::Level;

/// How many columns come before the `@` of a call in the root. Each level of inlining adds two.
const COLUMNS_IN_THE_ROOT: usize = 30;
/// The JVM marks a callee that is synchronized, or has exception handlers or monitors.
const MARGIN: [char; 4] = [' ', 's', '!', 'm'];
const MAX_REASON_BYTES: usize = 256;
/// Room for some 4 million decisions.
const MAX_BYTES: usize = 64 << 20;

pub(super) struct InliningLine {
    thread: Option<u64>,
    /// 0 for a call in the root.
    depth: usize,
    bci: u16,
    callee: LoggedMethod,
    outcome: Outcome,
}

impl InliningLine {
    /// `[9][jit,inlining]      !     @ 45   a.B::run (20`, and after the size `   inline (hot)`.
    pub fn of(before: &[u8], after: &[u8]) -> Option<Self> {
        let reason = Name::at_start_of(&after[..after.len().min(MAX_REASON_BYTES)]).whole;
        let outcome = outcome(&reason)?;
        let line = text_at_end_of(before);
        let (head, call) = line.split_once("  @ ")?;
        let columns = head.len() + 2 - head.trim_end_matches(MARGIN).len();
        let (bci, callee) = call.split_once(' ')?;
        let (name, size) = callee.trim_start().rsplit_once(" (")?;
        Some(Self {
            thread: Decorations::of(head).thread,
            depth: columns.checked_sub(COLUMNS_IN_THE_ROOT)? / 2,
            bci: bci.parse().ok()?,
            callee: LoggedMethod { name: name.into(), bytecode_size: size.parse().ok()? },
            outcome,
        })
    }
}

/// `None` for words that only C1 has.
fn outcome(reason: &str) -> Option<Outcome> {
    let starts_with_any =
        |text: &str, starts: &[&str]| starts.iter().any(|it| text.starts_with(it));
    let Some(refusal) = reason.strip_prefix("failed to inline: ") else {
        let is_inlined =
            starts_with_any(reason, &["inline (hot)", "accessor", "force inline", "many throws"]);
        let is_intrinsic = reason.starts_with("(intrinsic");
        return is_inlined.then_some(Outcome::Inlined).or(is_intrinsic.then_some(Outcome::Other));
    };
    let is = |starts: &[&str]| starts_with_any(refusal, starts);
    if is(&["callee ", "no static binding", "don't inline Throwable", "inlining prohibited"]) {
        None
    } else if is(&["low call site frequency"]) {
        Some(Outcome::Rare)
    } else if is(&["too big", "already compiled into a medium method"]) {
        Some(Outcome::TooBigUnlessFrequent)
    } else if is(&["NodeCountInliningCutoff", "size > DesiredMethodLimit"]) {
        Some(Outcome::OverBudget)
    } else {
        Some(Outcome::Other)
    }
}

/// A compile whose lines are still coming.
struct Running {
    position: usize,
    /// The decisions that brought in the methods that C2 is parsing, the outermost first.
    stack: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Trees {
    decisions: Decisions,
    ids: HashMap<LoggedMethod, LoggedId>,
    by_thread: HashMap<Option<u64>, Running>,
    bytes: usize,
}

impl Trees {
    pub fn start(&mut self, root: &LoggedMethod, at: &Moment) {
        let thread = at.decorations.thread;
        if at.level != Level::C2 {
            // The number is that of the process, then.
            self.decisions.is_mixed |= self.by_thread.contains_key(&thread);
            return;
        }
        self.decisions.is_mixed |= thread.is_none();
        self.stop(at);
        if self.has_room_for(size_of::<C2Compile>() + size_of::<Running>()) {
            let (root, position) = (self.id_of(root), self.decisions.compiles.len());
            let compile =
                C2Compile { root, is_loop: at.is_loop, is_finished: false, calls: Vec::new() };
            self.decisions.compiles.push(compile);
            self.by_thread.insert(thread, Running { position, stack: Vec::new() });
        }
    }

    pub fn stop(&mut self, at: &Moment) {
        let running = self.by_thread.get(&at.decorations.thread).filter(|_| at.level == Level::C2);
        if let Some(running) = running {
            self.decisions.compiles[running.position].is_finished = true;
        }
    }

    pub fn take(&mut self, line: &InliningLine) {
        if !self.by_thread.contains_key(&line.thread) || !self.has_room_for(size_of::<Decision>()) {
            return;
        }
        let callee = self.id_of(&line.callee);
        // C2 returns to some calls after it has parsed all else, and the line then shows no caller.
        let running =
            self.by_thread.get_mut(&line.thread).filter(|it| line.depth <= it.stack.len());
        let Some(Running { position, stack }) = running else { return };
        let calls = &mut self.decisions.compiles[*position].calls;
        stack.truncate(line.depth);
        let inside = stack.last().copied();
        stack.extend((line.outcome == Outcome::Inlined).then_some(calls.len() as u32));
        calls.push(Decision { inside, bci: line.bci, callee, outcome: line.outcome });
    }

    /// The files of a log can come in any order, so the next one continues no compile.
    pub fn end_file(&mut self) {
        self.by_thread.clear();
    }

    pub fn finish(self) -> Decisions {
        self.decisions
    }

    fn has_room_for(&mut self, bytes: usize) -> bool {
        self.decisions.is_overfull |= self.bytes > MAX_BYTES;
        self.bytes = self.bytes.saturating_add(bytes);
        !self.decisions.is_overfull
    }

    fn id_of(&mut self, method: &LoggedMethod) -> LoggedId {
        if let Some(&id) = self.ids.get(method) {
            return id;
        }
        let id = LoggedId(self.decisions.methods.len() as u32);
        self.bytes += 2 * (method.name.len() + size_of::<LoggedMethod>());
        self.decisions.methods.push(method.clone());
        self.ids.insert(method.clone(), id);
        id
    }
}
