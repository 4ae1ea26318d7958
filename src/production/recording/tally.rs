//! Adds up stacks by method, so that memory follows the size of the program and not the length of the run.

use std::mem;

use foldhash::HashMap;

use super::samples::{MethodIndex, Recording, SampleKind, SampledMethod};
use super::values::{Fault, Parsed};
use crate::training::{MethodName, is_telling};

/// For the whole recording, and again for one chunk.
pub(super) const MAX_NAME_BYTES: usize = 256 << 20;
/// About what a table and the allocator add to each entry.
pub(super) const OVERHEAD_PER_NAME: usize = 64;
/// They take some 35 MB.
const MAX_ROUTES: usize = 1_800_000;
/// A few bytes of a chunk can refer to a long name, and each reference costs the time to read that name.
/// So whatever a name has beyond this length is counted at each use.
const USUAL_NAME_BYTES: usize = 1024;
const LONG_NAME_BYTES_PER_CHUNK_BYTE: u64 = 64;

#[derive(Default)]
pub(super) struct Tally {
    recording: Recording,
    indices: HashMap<MethodName, MethodIndex>,
    /// Each chunk names its methods again, and this spares spelling them anew.
    as_recorded: HashMap<String, MethodIndex>,
    kind: Option<SampleKind>,
    /// For each method, whether it tells anything as a caller.
    is_telling: Vec<bool>,
    /// How many stacks have been added, and for each method the last one that it was on.
    stacks: u64,
    last_stacks: Vec<u64>,
    name_bytes: usize,
    /// What the uses of long names may still add up to.
    allowance: u64,
}

fn spend(allowance: &mut u64, name_bytes: usize) -> Parsed<()> {
    let excess = name_bytes.saturating_sub(USUAL_NAME_BYTES) as u64;
    *allowance = allowance.checked_sub(excess).ok_or(Fault::RepeatedNames)?;
    Ok(())
}

impl Tally {
    pub fn start_chunk(&mut self, size: u64) {
        self.allowance += size * LONG_NAME_BYTES_PER_CHUNK_BYTE;
    }

    /// Starts anew if this kind is more telling than the samples so far. Returns whether such samples count.
    pub fn count_samples(&mut self, kind: SampleKind, samples: u64) -> bool {
        if kind.is_better_than(self.kind) {
            let recording = Recording {
                repeated_chunks: self.recording.repeated_chunks,
                ..Recording::default()
            };
            *self =
                Self { recording, kind: Some(kind), allowance: self.allowance, ..Self::default() };
        }
        self.recording.samples += if self.kind == Some(kind) { samples } else { 0 };
        self.kind == Some(kind)
    }

    pub fn method(&mut self, [class, name, descriptor]: [&str; 3]) -> Parsed<MethodIndex> {
        spend(&mut self.allowance, class.len() + name.len() + descriptor.len())?;
        let recorded = [class, "::", name, descriptor].concat();
        if let Some(&index) = self.as_recorded.get(&recorded) {
            return Ok(index);
        }
        self.name_bytes += recorded.len() + OVERHEAD_PER_NAME;
        let index = self.index_of(MethodName::spelled(
            &[&class_name(class), "::", name, descriptor].concat(),
        ))?;
        Ok(*self.as_recorded.entry(recorded).or_insert(index))
    }

    pub fn count_repeated_chunk(&mut self) {
        self.recording.repeated_chunks += 1;
    }

    pub fn sum(files: Vec<Recording>) -> Parsed<Recording> {
        let mut sum = Self::default();
        for file in &files {
            let indices = file.methods.iter().map(|method| sum.index_of(method.name.clone()));
            let indices = indices.collect::<Parsed<Vec<_>>>()?;
            let all = &mut sum.recording;
            for (method, index) in file.methods.iter().zip(&indices) {
                all.methods[index.0 as usize].on_top += method.on_top;
            }
            for (&(top, caller), samples) in &file.routes {
                *all.routes
                    .entry((indices[top.0 as usize], indices[caller.0 as usize]))
                    .or_default() += samples;
            }
            all.samples += file.samples;
            all.truncated += file.truncated;
            all.repeated_chunks += file.repeated_chunks;
            all.lacks_routes |= file.lacks_routes;
        }
        let name = Vec::from_iter(files.iter().map(|file| &*file.name)).join(", ");
        Ok(Recording { files, ..sum.finish(name) })
    }

    fn index_of(&mut self, name: MethodName) -> Parsed<MethodIndex> {
        let next = MethodIndex(self.recording.methods.len() as u32);
        let index = *self.indices.entry(name.clone()).or_insert(next);
        if index == next {
            self.name_bytes += name.as_str().len() + OVERHEAD_PER_NAME;
            self.is_telling.push(is_telling(name.class()));
            self.last_stacks.push(0);
            self.recording.methods.push(SampledMethod { name, on_top: 0 });
        }
        if self.name_bytes > MAX_NAME_BYTES { Err(Fault::TooManyNames) } else { Ok(index) }
    }

    /// `frames` starts with the top one, and has `None` for one that is not Java's.
    pub fn add_stack(
        &mut self,
        frames: &[Option<MethodIndex>],
        is_truncated: bool,
        samples: u64,
    ) -> Parsed<()> {
        let Some(&Some(top)) = frames.first() else { return Ok(()) };
        let Recording { methods, routes, lacks_routes, truncated, .. } = &mut self.recording;
        methods[top.0 as usize].on_top += samples;
        *truncated += if is_truncated { samples } else { 0 };
        self.stacks += 1;
        for &caller in frames.iter().flatten().filter(|it| self.is_telling[it.0 as usize]) {
            // A method that recurses is on the stack once.
            if mem::replace(&mut self.last_stacks[caller.0 as usize], self.stacks) == self.stacks {
                continue;
            }
            if let Some(known) = routes.get_mut(&(top, caller)) {
                *known += samples;
            } else if routes.len() < MAX_ROUTES {
                // An analysis reads the caller's name for each of its routes.
                spend(&mut self.allowance, methods[caller.0 as usize].name.as_str().len())?;
                routes.insert((top, caller), samples);
            } else {
                *lacks_routes = true;
            }
        }
        Ok(())
    }

    pub fn finish(self, name: String) -> Recording {
        Recording { name, ..self.recording }
    }
}

/// With dots. Each writer spells the address of a hidden class in its own way, and it differs from run to run.
fn class_name(recorded: &str) -> String {
    let is_address = |&(at, _): &(usize, &str)| {
        let digits = recorded[at + 2..].bytes().take_while(u8::is_ascii_hexdigit);
        recorded[..at].ends_with(['/', '.', '+']) && digits.count() >= 8
    };
    match recorded.match_indices("0x").find(is_address) {
        Some((at, _)) => recorded[..at - 1].replace('/', ".") + "/0x*",
        None => recorded.replace('/', "."),
    }
}
