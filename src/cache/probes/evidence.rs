//! The objects that invariants are tried on: a bounded sample, spread evenly over the file.

use std::cell::OnceCell;
use std::iter::StepBy;
use std::ops::Range;

use super::outcome::{Outcome, at_least};
use crate::cache::class::{Declaration, Pool, Shape, listed_class};
use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::{Body, Field, VtableKind};
use crate::cache::raw::{Address, Header, Object, Objects, WORD};
use crate::cache::training::Population;

/// About how many records, and how many classes, each sample has. The first shows nearly any wrong
/// offset, and a wider one is taken only for what it leaves in doubt.
pub(crate) const SAMPLE_SIZES: [usize; 3] = [64, 1024, 65_536];
/// No struct of HotSpot's that is read here comes near it.
const MAX_STRUCT_BYTES: usize = 1024;

pub(crate) const OBJECT: &str = "java/lang/Object";
pub(crate) const INTEGER: &str = "java/lang/Integer";
pub(super) const STRING: &str = "java/lang/String";
pub(super) const COMPARABLE: &str = "java/lang/Comparable";
pub(super) const NUMBER: &str = "java/lang/Number";
pub(super) const OBJECTS: &str = "java/util/Objects";
pub(super) const INVOKERS: &str = "java/lang/invoke/Invokers";
/// Classes that every cache has, and whose declarations have not changed in many releases.
const WELL_KNOWN: [&str; 7] = [OBJECT, INTEGER, STRING, COMPARABLE, NUMBER, OBJECTS, INVOKERS];

/// The values that a field could have.
pub(crate) type Candidates = StepBy<Range<u16>>;

/// Every multiple of `step` below `limit`.
pub(crate) fn steps(step: usize, limit: usize) -> Candidates {
    (0..limit.min(u16::MAX.into()) as u16).step_by(step)
}

/// Tests an invariant that also needs another field: by the layout's value of that, or else by any.
pub(super) fn for_some(own: Field, others: Candidates, test: impl Fn(Field) -> Outcome) -> Outcome {
    let mut best = Outcome::Contradicted;
    for value in [own].into_iter().filter(|own| !own.is_open()).chain(others.map(Field)) {
        best = best.max(test(value));
        if best.holds() {
            break;
        }
    }
    best
}

pub(super) struct Compile<'a> {
    pub object: Object<'a>,
    pub record: Object<'a>,
    pub level: u16,
}

/// A trained method.
pub(super) struct Trained<'a> {
    pub record: Object<'a>,
    pub declaration: Declaration<'a>,
    pub counters: Option<Object<'a>>,
    pub profile: Option<Object<'a>>,
    pub shape: Shape,
}

/// What a profile's records say of its other fields.
pub(super) struct Walk<'a> {
    pub profile: Object<'a>,
    /// How often its first counter ran, if every invocation reaches that once.
    pub entries: Option<u32>,
    /// C1 may inline it. Its records then count the inlined calls too, and its own counter does not.
    pub is_small: bool,
    pub jumps_back: u64,
    /// The reason that each trap stores, and whether it is at a branch.
    pub traps: Vec<(usize, bool)>,
}

/// The lists that all probes share. Each is made when a probe first asks for it, and the order of
/// the probes ensures that the fields which lead to it are settled by then.
pub(crate) struct Sample<'a> {
    pub population: &'a Population,
    size: usize,
    records: OnceCell<Vec<Object<'a>>>,
    compiles: OnceCell<Vec<Compile<'a>>>,
    declarations: OnceCell<Vec<Declaration<'a>>>,
    pools: OnceCell<Vec<Pool<'a>>>,
    classes: OnceCell<Vec<Object<'a>>>,
    well_known: OnceCell<[Option<Object<'a>>; WELL_KNOWN.len()]>,
    trained: OnceCell<Vec<Trained<'a>>>,
    pub(super) walks: OnceCell<Vec<Walk<'a>>>,
}

impl<'a> Sample<'a> {
    pub fn new(population: &'a Population, size: usize) -> Self {
        let (records, compiles, declarations, pools, classes, well_known, trained, walks) =
            Default::default();
        Self {
            population,
            size,
            records,
            compiles,
            declarations,
            pools,
            classes,
            well_known,
            trained,
            walks,
        }
    }

    fn spread_over(&self, list: &'a [Address]) -> impl Iterator<Item = Address> + use<'a> {
        list.iter().copied().step_by((list.len() / self.size).max(1))
    }
}

/// A sample, as one layout reads it.
pub(crate) struct Evidence<'e, 'a> {
    pub objects: &'e Objects<'a>,
    pub layout: &'e Body,
    pub header: &'e Header,
    pub sample: &'e Sample<'a>,
}

impl<'e, 'a> Evidence<'e, 'a> {
    pub fn new(objects: &'e Objects<'a>, header: &'e Header, sample: &'e Sample<'a>) -> Self {
        Self { objects, layout: &objects.layout, header, sample }
    }

    pub(super) fn records_of(&self, kind: VtableKind) -> impl Iterator<Item = Object<'a>> {
        let records = self.sample.spread_over(&self.sample.population.records);
        let records = records.filter(move |&address| self.objects.kind_at(address) == Some(kind));
        records.flat_map(|address| self.objects.memory.object(address, "training record"))
    }

    /// The training records of methods.
    pub(super) fn records(&self) -> &'e [Object<'a>] {
        let kind = self.layout.vtables.method_training_data;
        self.sample.records.get_or_init(|| self.records_of(kind).collect())
    }

    pub(super) fn compiles(&self) -> &'e [Compile<'a>] {
        let slots = self.layout.method_record.last_toplevel_compiles;
        self.sample.compiles.get_or_init(|| self.compiles_in(slots).unwrap_or_default())
    }

    /// What the four words from `slots` on lead to.
    pub(super) fn compiles_in(&self, slots: Field) -> Decoded<Vec<Compile<'a>>> {
        let mut compiles = Vec::new();
        for &record in self.records() {
            for (level, slot) in (1..=4).zip(0..) {
                if let Some(address) = record.nullable(slots.plus(slot * WORD))? {
                    let object = self.objects.compile_record(address)?;
                    compiles.push(Compile { object, record, level });
                }
            }
        }
        Ok(compiles)
    }

    pub(super) fn c2_compiles(&self) -> impl Iterator<Item = Object<'a>> {
        self.compiles().iter().filter(|compile| compile.level == 4).map(|compile| compile.object)
    }

    /// The Method of each record.
    pub(super) fn methods(&self) -> impl Iterator<Item = Object<'a>> {
        let holder = self.layout.method_record.holder;
        self.records().iter().flat_map(move |record| self.objects.method(record.pointer(holder)?))
    }

    pub(super) fn declarations(&self) -> &'e [Declaration<'a>] {
        let declarations =
            || self.methods().flat_map(|it| Declaration::at(self.objects, it.address));
        self.sample.declarations.get_or_init(|| declarations().collect())
    }

    /// The pool of each class that has a trained method, once.
    pub(super) fn pools(&self) -> &'e [Pool<'a>] {
        self.sample.pools.get_or_init(|| {
            let mut pools: Vec<_> = self.declarations().iter().map(|it| it.pool).collect();
            pools.sort_by_key(|pool| pool.object.address);
            pools.dedup_by_key(|pool| pool.object.address);
            pools
        })
    }

    pub(super) fn classes_in(&self, infos: &'a [Address]) -> impl Iterator<Item = Object<'a>> {
        self.sample.spread_over(infos).flat_map(|info| listed_class(self.objects, info))
    }

    /// The classes of the built-in loaders.
    pub(super) fn classes(&self) -> &'e [Object<'a>] {
        let infos = &self.sample.population.built_in_classes;
        self.sample.classes.get_or_init(|| self.classes_in(infos).collect())
    }

    pub(super) fn name_of(&self, class: Object<'_>, at: Field) -> Decoded<&'a [u8]> {
        self.objects.symbol(class.pointer(at)?)
    }

    /// One of `WELL_KNOWN`.
    pub fn class(&self, name: &'static str) -> Decoded<Object<'a>> {
        let index_of = |name: &[u8]| WELL_KNOWN.iter().position(|known| known.as_bytes() == name);
        let classes = self.sample.well_known.get_or_init(|| {
            let infos = self.sample.population.built_in_classes.iter();
            let found =
                infos.flat_map(|&info| listed_class(self.objects, info)).filter_map(|class| {
                    Some((index_of(self.name_of(class, self.layout.class.name).ok()?)?, class))
                });
            let mut known = [None; WELL_KNOWN.len()];
            found.take(known.len()).for_each(|(index, class)| known[index] = Some(class));
            known
        });
        let class = index_of(name.as_bytes()).and_then(|index| classes[index]);
        class.ok_or_else(|| misfit!(MissingLandmark(name)))
    }

    pub(super) fn methods_of(&self, class: &'static str) -> Decoded<Vec<Declaration<'a>>> {
        let methods = self.objects.pointers(
            self.class(class)?,
            self.layout.class.methods,
            "array of methods",
        )?;
        methods.map(|address| Declaration::at(self.objects, address?)).collect()
    }

    /// A method of a well-known class. If it has overloads, they are alike in what is tested.
    pub(super) fn method(
        &self,
        class: &'static str,
        name: &'static str,
    ) -> Decoded<Declaration<'a>> {
        let (objects, methods) = (self.objects, self.layout.class.methods);
        for address in objects.pointers(self.class(class)?, methods, "array of methods")? {
            let method = Declaration::at(objects, address?)?;
            if objects.symbol(method.name_and_type(objects)?.name)? == name.as_bytes() {
                return Ok(method);
            }
        }
        Err(misfit!(MissingLandmark(name)))
    }

    pub(super) fn trained(&self) -> &'e [Trained<'a>] {
        let (objects, fields) = (self.objects, &self.layout.method_record);
        let trained = |&record: &Object<'a>| -> Decoded<_> {
            let declaration = Declaration::at(objects, record.pointer(fields.holder)?)?;
            let follow = |field| record.nullable(field).ok().flatten();
            Ok(Trained {
                record,
                declaration,
                counters: follow(fields.final_counters)
                    .and_then(|it| objects.method_counters(it).ok()),
                profile: follow(fields.final_profile).and_then(|it| objects.method_data(it).ok()),
                shape: declaration.code(objects)?.shape()?,
            })
        };
        self.sample.trained.get_or_init(|| self.records().iter().flat_map(trained).collect())
    }

    pub(super) fn counted(&self) -> impl Iterator<Item = (&'e Trained<'a>, Object<'a>)> {
        self.trained().iter().filter_map(|method| Some((method, method.counters?)))
    }

    pub(super) fn profiled(&self) -> impl Iterator<Item = (&'e Trained<'a>, Object<'a>)> {
        self.trained().iter().filter_map(|method| Some((method, method.profile?)))
    }

    /// A few of the profiles that cannot be empty.
    pub(super) fn with_branches(&self) -> impl Iterator<Item = (&'e Trained<'a>, Object<'a>)> {
        self.profiled().filter(|(method, _)| method.shape.can_branch).take(SAMPLE_SIZES[0])
    }

    /// The field is no half of a pointer. One word in many can look like an address by chance.
    pub(super) fn is_number(
        &self,
        objects: impl Iterator<Item = Object<'a>>,
        at: Field,
    ) -> Outcome {
        let words = objects.flat_map(|object| object.word(Field(at.0 & !(WORD as u16 - 1))));
        at_least(50, words.filter(|&word| word != 0), |it| {
            Ok(!self.objects.memory.holds(Address(it)))
        })
    }

    /// Offsets within the objects, which end at the latest where another with a vtable starts.
    pub fn offsets_in(&self, objects: impl Iterator<Item = Object<'a>>, step: usize) -> Candidates {
        let mut size = None;
        for object in objects.take(SAMPLE_SIZES[0]) {
            let starts_next =
                |&at: &usize| self.objects.kind_at(Address(object.address.0 + at as u64)).is_some();
            let limit = size.unwrap_or(MAX_STRUCT_BYTES);
            size = Some((WORD..limit).step_by(WORD).find(starts_next).unwrap_or(limit));
        }
        steps(step, size.unwrap_or(0))
    }
}
