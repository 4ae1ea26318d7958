//! The samples of one chunk.
//!
//! An event names its stack by a key, and the stacks can come before or after it. So the first pass
//! counts the samples of each key, and the second reads the stacks.

use std::io::{Read, Seek};
use std::ops::Range;

use foldhash::HashMap;

use super::samples::MethodIndex;
use super::schema::{Schema, Type, TypeId};
use super::tally::{MAX_NAME_BYTES, OVERHEAD_PER_NAME, Tally};
use super::values::{Fault, Parsed, Values};

const METADATA_EVENT: TypeId = 0;
const CONSTANTS_EVENT: TypeId = 1;
/// async-profiler gives these to a frame of native code or of the kernel.
const NOT_JAVA: [&str; 2] = ["()L;", "()Lk;"];

type Key = u64;

/// Some stacks, one after the other.
struct Stacks {
    of_type: TypeId,
    count: u64,
    bytes: Range<u64>,
}

#[derive(Default)]
struct Constants {
    samples: HashMap<Key, u64>,
    stacks: Vec<Stacks>,
    /// Its class, name and descriptor.
    methods: HashMap<Key, [Key; 3]>,
    classes: HashMap<Key, Key>,
    symbols: HashMap<Key, String>,
    symbol_bytes: usize,
}

/// `events` is where they lie in the chunk, and `metadata` where the one with the types does.
pub(super) fn read(
    chunk: impl Read + Seek,
    events: Range<u64>,
    metadata: u64,
    tally: &mut Tally,
) -> Parsed<()> {
    let values = &mut Values::new(chunk)?;
    if !events.contains(&metadata) || values.enter_event(metadata, events.end)? != METADATA_EVENT {
        return Err(Fault::Damaged);
    }
    let schema = &Schema::read(values)?;
    let sample_event = schema.id_of("jdk.ExecutionSample");

    let (mut constants, mut start) = (Constants::default(), events.start);
    while start < events.end {
        let id = values.enter_event(start, events.end)?;
        if id == CONSTANTS_EVENT {
            constants.read_pools(values, schema)?;
        } else if Some(id) == sample_event {
            let [stack] = schema.keys(values, schema.get(id)?, ["stackTrace"])?;
            *constants.samples.entry(stack).or_default() += 1;
            constants.require_room()?;
            tally.count_sample();
        }
        start = values.end();
    }
    constants.add_stacks(values, schema, tally)
}

impl Constants {
    fn require_room(&self) -> Parsed<()> {
        let entries = self.samples.len() + self.stacks.len() + self.methods.len();
        let entries = entries + self.classes.len() + self.symbols.len();
        match self.symbol_bytes + entries * OVERHEAD_PER_NAME {
            ..=MAX_NAME_BYTES => Ok(()),
            _ => Err(Fault::TooManyNames),
        }
    }

    fn read_pools(&mut self, values: &mut Values<impl Read + Seek>, schema: &Schema) -> Parsed<()> {
        let [_start, _duration, _previous] = [values.number()?, values.number()?, values.number()?];
        let _purpose = values.byte()?;
        for _ in 0..values.number()? {
            let (id, count) = (values.number()?, values.number()?);
            let (of_type, start) = (schema.get(id)?, values.position());
            for _ in 0..count {
                self.read_constant(values, schema, of_type)?;
            }
            if of_type.name == "jdk.types.StackTrace" {
                self.stacks.push(Stacks { of_type: id, count, bytes: start..values.position() });
            }
            self.require_room()?;
        }
        Ok(())
    }

    fn read_constant(
        &mut self,
        values: &mut Values<impl Read + Seek>,
        schema: &Schema,
        of_type: &Type,
    ) -> Parsed<()> {
        let key = values.number()?;
        match &*of_type.name {
            "jdk.types.Method" => {
                let parts = schema.keys(values, of_type, ["type", "name", "descriptor"])?;
                self.methods.insert(key, parts);
            }
            "java.lang.Class" => {
                self.classes.insert(key, schema.keys(values, of_type, ["name"])?[0]);
            }
            "jdk.types.Symbol" => {
                let text = values.text()?.unwrap_or_default();
                self.symbol_bytes += text.len();
                self.symbol_bytes -= self.symbols.insert(key, text).map_or(0, |old| old.len());
            }
            _ => return schema.skip(values, of_type, 0),
        }
        self.require_room()
    }

    fn add_stacks(
        mut self,
        values: &mut Values<impl Read + Seek>,
        schema: &Schema,
        tally: &mut Tally,
    ) -> Parsed<()> {
        let mut known = HashMap::<Key, Option<MethodIndex>>::default();
        let mut frames = Vec::new();
        for stacks in std::mem::take(&mut self.stacks) {
            values.enter(stacks.bytes.start, stacks.bytes.end)?;
            let of_type = schema.get(stacks.of_type)?;
            for _ in 0..stacks.count {
                let Some(samples) = self.samples.remove(&values.number()?) else {
                    schema.skip(values, of_type, 0)?;
                    continue;
                };
                frames.clear();
                read_frames(values, schema, of_type, |key| {
                    if !known.contains_key(&key) && self.methods.contains_key(&key) {
                        let method = self.name_of(key).map(|name| tally.method(name));
                        known.insert(key, method.transpose()?);
                    }
                    frames.push(known.get(&key).copied().flatten());
                    Ok(())
                })?;
                tally.add_stack(&mut frames, samples)?;
            }
        }
        Ok(())
    }

    /// Its class, name and descriptor. `None` for a frame that is not Java's.
    fn name_of(&self, method: Key) -> Option<[&str; 3]> {
        let [class, name, descriptor] = self.methods.get(&method)?;
        let symbol = |key| self.symbols.get(key).map(String::as_str).filter(|it| !it.is_empty());
        let descriptor = symbol(descriptor).filter(|it| !NOT_JAVA.contains(it))?;
        Some([symbol(self.classes.get(class)?)?, symbol(name)?, descriptor])
    }
}

/// Hands over the method of each frame, the top one first.
fn read_frames(
    values: &mut Values<impl Read + Seek>,
    schema: &Schema,
    stack: &Type,
    mut take: impl FnMut(Key) -> Parsed<()>,
) -> Parsed<()> {
    /// The JVM records 2,048 at most.
    const MAX_FRAMES: u64 = 1 << 20;
    for field in &stack.fields {
        if field.name != "frames" || !field.is_array || field.is_key {
            schema.skip_field(values, field, 0)?;
            continue;
        }
        let (frame, count) = (schema.get(field.of_type)?, values.number()?);
        if count > MAX_FRAMES {
            return Err(Fault::Damaged);
        }
        (0..count).try_for_each(|_| take(schema.keys(values, frame, ["method"])?[0]))?;
    }
    Ok(())
}
