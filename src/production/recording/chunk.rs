//! The samples of one chunk.
//!
//! An event names its stack by a key, and the stacks can come before or after it. So the first pass
//! counts the samples of each key, and the second finds the constants. Most stacks are those of other
//! events, so a constant is decoded only when a sample needs it.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};

use super::samples::{MethodIndex, SampleKind};
use super::schema::{Schema, Type, TypeId};
use super::tally::{MAX_NAME_BYTES, OVERHEAD_PER_NAME, Tally};
use super::values::{Fault, Parsed, Values};

const CONSTANTS_EVENT: TypeId = 1;
/// async-profiler gives these to a frame of native code or of the kernel.
const NOT_JAVA: [&str; 2] = ["()L;", "()Lk;"];
const NATIVE_MODIFIER: u64 = 0x100;
/// The JVM records 2,048 at most.
const MAX_FRAMES: u64 = 1 << 20;
/// A real type has a dozen.
const MAX_FIELDS: usize = 256;

type Key = u64;

/// A stack that has samples.
struct Stack<'a> {
    of_type: &'a Type,
    samples: u64,
    values: Values<'a>,
}

struct Symbol<'a> {
    values: Values<'a>,
    text: OnceLock<Option<Cow<'a, str>>>,
}

/// The samples of a chunk, and where the constants are that they need.
#[derive(Default)]
pub(super) struct Index<'a> {
    kind: Option<SampleKind>,
    total: u64,
    samples: HashMap<Key, u64>,
    stacks: Vec<Stack<'a>>,
    /// Its class, name, descriptor and modifiers.
    methods: HashMap<Key, [u64; 4]>,
    classes: HashMap<Key, Key>,
    symbols: HashMap<Key, Symbol<'a>>,
}

impl<'a> Index<'a> {
    pub fn of(events: &'a [u8], schema: &'a Schema) -> Parsed<Self> {
        let mut index = Self::default();
        index.count_samples(Values(events), schema)?;
        let mut rest = Values(events);
        while !rest.0.is_empty() {
            if let (CONSTANTS_EVENT, mut pools) = rest.event()? {
                index.read_pools(&mut pools, schema)?;
            }
        }
        Ok(index)
    }

    fn count_samples(&mut self, mut events: Values<'a>, schema: &Schema) -> Parsed<()> {
        let mut sample_events = Vec::new();
        for kind in SampleKind::ALL {
            if let Some(id) = schema.id_of(kind.event()) {
                sample_events.push((
                    id,
                    kind,
                    schema.reader(schema.get(id)?, ["stackTrace", "samples"]),
                ));
            }
        }
        while !events.0.is_empty() {
            let (id, mut fields) = events.event()?;
            let Some((_, kind, reader)) = sample_events.iter().find(|it| it.0 == id) else {
                continue;
            };
            if kind.is_better_than(self.kind) {
                *self = Self { kind: Some(*kind), ..Self::default() };
            }
            if self.kind == Some(*kind) {
                // One wall-clock event stands for all the samples of a thread that has not moved.
                let [stack, samples] = reader.read(&mut fields)?;
                let samples = samples.clamp(1, u16::MAX.into());
                *self.samples.entry(stack).or_default() += samples;
                self.total += samples;
                self.require_room()?;
            }
        }
        Ok(())
    }

    fn require_room(&self) -> Parsed<()> {
        let entries = self.samples.len() + self.stacks.len() + self.methods.len();
        let entries = entries + self.classes.len() + self.symbols.len();
        match entries * OVERHEAD_PER_NAME {
            ..=MAX_NAME_BYTES => Ok(()),
            _ => Err(Fault::TooManyNames),
        }
    }

    fn read_pools(&mut self, values: &mut Values<'a>, schema: &'a Schema) -> Parsed<()> {
        let [_start, _duration, _previous] = [values.number()?, values.number()?, values.number()?];
        let _purpose = values.byte()?;
        for _ in 0..values.number()? {
            let (id, count) = (values.number()?, values.number()?);
            let of_type = schema.get(id)?;
            // Each pool costs as much as its type has fields, even an empty one.
            if of_type.fields.len() > MAX_FIELDS {
                return Err(Fault::Damaged);
            }
            self.read_pool(values, schema, of_type, count)?;
        }
        Ok(())
    }

    fn read_pool(
        &mut self,
        values: &mut Values<'a>,
        schema: &Schema,
        of_type: &'a Type,
        count: u64,
    ) -> Parsed<()> {
        /// A damaged count must not make a table large.
        const MAX_RESERVED: u64 = 1 << 15;
        match &*of_type.name {
            "jdk.types.Method" => self.methods.reserve(count.min(MAX_RESERVED) as usize),
            "jdk.types.Symbol" => self.symbols.reserve(count.min(MAX_RESERVED) as usize),
            _ => {}
        }
        // A class has a `name` too.
        let parts = schema.reader(of_type, ["type", "name", "descriptor", "modifiers"]);
        let mut each = |take: &mut dyn FnMut(&mut Self, Key, &mut Values<'a>) -> Parsed<()>| {
            (0..count).try_for_each(|_| {
                take(self, values.number()?, values).and_then(|()| self.require_room())
            })
        };
        match &*of_type.name {
            "jdk.types.Method" => each(&mut |all, key, values| {
                parts.read(values).map(|it| _ = all.methods.insert(key, it))
            }),
            "java.lang.Class" => each(&mut |all, key, values| {
                parts.read(values).map(|[_, name, ..]| _ = all.classes.insert(key, name))
            }),
            "jdk.types.Symbol" => each(&mut |all, key, values| {
                all.symbols.insert(key, Symbol { values: *values, text: OnceLock::new() });
                values.skip_text()
            }),
            "jdk.types.StackTrace" => each(&mut |all, key, values| {
                all.stacks.extend(all.samples.remove(&key).map(|samples| Stack {
                    of_type,
                    samples,
                    values: *values,
                }));
                schema.skip(values, of_type, 0)
            }),
            _ => each(&mut |_, _, values| schema.skip(values, of_type, 0)),
        }
    }

    pub fn add_to(&self, tally: &mut Tally, schema: &Schema) -> Parsed<()> {
        if !self.kind.is_some_and(|kind| tally.count_samples(kind, self.total)) {
            return Ok(());
        }
        let mut known = HashMap::<Key, Option<MethodIndex>>::with_capacity(self.methods.len());
        let (mut keys, mut frames) = (Vec::new(), Vec::new());
        for &Stack { of_type, samples, mut values } in &self.stacks {
            let is_truncated = read_stack(&mut values, schema, of_type, &mut keys)?;
            frames.clear();
            for key in keys.drain(..) {
                frames.push(match known.get(&key) {
                    Some(&method) => method,
                    None if self.methods.contains_key(&key) => {
                        let method = self.name_of(key).map(|name| tally.method(name));
                        *known.entry(key).or_insert(method.transpose()?)
                    }
                    None => None,
                });
            }
            tally.add_stack(&frames, is_truncated, samples)?;
        }
        Ok(())
    }

    fn symbol(&self, key: &Key) -> Option<&str> {
        let Symbol { values, text } = self.symbols.get(key)?;
        text.get_or_init(|| { *values }.text().ok().flatten())
            .as_deref()
            .filter(|it| !it.is_empty())
    }

    /// Its class, name and descriptor. `None` for a frame without bytecodes.
    fn name_of(&self, method: Key) -> Option<[&str; 3]> {
        let [class, name, descriptor, _] =
            self.methods.get(&method).filter(|[.., modifiers]| modifiers & NATIVE_MODIFIER == 0)?;
        let symbol = |key| self.symbol(key);
        let descriptor = symbol(descriptor).filter(|it| !NOT_JAVA.contains(it))?;
        Some([symbol(self.classes.get(class)?)?, symbol(name)?, descriptor])
    }
}

/// Adds the method of each frame to `methods`, the top one first. Returns whether the recorder cut the stack short.
fn read_stack(
    values: &mut Values<'_>,
    schema: &Schema,
    stack: &Type,
    methods: &mut Vec<Key>,
) -> Parsed<bool> {
    let mut is_truncated = false;
    for field in &stack.fields {
        if field.name == "frames" && field.is_array && !field.is_key {
            let (frame, count) = (schema.get(field.of_type)?, values.number()?);
            if count.saturating_add(methods.len() as u64) > MAX_FRAMES
                || frame.fields.len() > MAX_FIELDS
            {
                return Err(Fault::Damaged);
            }
            let frame = schema.reader(frame, ["method"]);
            (0..count).try_for_each(|_| frame.read(values).map(|[method]| methods.push(method)))?;
        } else {
            is_truncated |= field.name == "truncated" && values.0.first() == Some(&1);
            schema.skip_field(values, field, 0)?;
        }
    }
    Ok(is_truncated)
}
