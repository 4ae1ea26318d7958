//! The objects that invariants are tried on. Each list is made when it is first asked for, by the
//! fields that are known by then, and is empty while one of those is open.

use std::cell::OnceCell;

use super::probe::{Candidates, steps};
use super::profiles::{self, Walk};
use crate::read::cache::classes;
use crate::read::cache::declaration::Declaration;
use crate::read::cache::error::{Result, ensure, misfit};
use crate::read::cache::header::Header;
use crate::read::cache::layout::{Body, Field};
use crate::read::cache::memory::{Address, Object, WORD};
use crate::read::cache::objects::Objects;
use crate::read::cache::pool::Pool;

/// No struct of HotSpot's that is read here comes near it.
const MAX_STRUCT_BYTES: usize = 1024;

/// Classes that every cache has, and whose declarations have not changed in many releases.
const WELL_KNOWN: [&str; 7] = [
    "java/lang/Object",
    "java/lang/String",
    "java/lang/Comparable",
    "java/lang/Number",
    "java/lang/Integer",
    "java/util/Objects",
    "java/lang/invoke/Invokers",
];

/// What the file's hash tables list.
pub(in crate::read::cache) struct Population {
    /// Of methods and of classes.
    pub records: Vec<Address>,
    /// Their RunTimeClassInfo.
    pub built_in_classes: Vec<Address>,
    pub custom_classes: Vec<Address>,
}

impl Population {
    pub fn of(objects: &Objects<'_>) -> Result<Self> {
        let [built_in, custom] = &objects.stream.class_tables;
        let population = Self {
            records: objects.stream.training.values(&objects.memory)?,
            built_in_classes: built_in.values(&objects.memory)?,
            custom_classes: custom.values(&objects.memory)?,
        };
        ensure!(!population.built_in_classes.is_empty(), "the class table is empty");
        Ok(population)
    }
}

pub(super) struct Compile<'a> {
    pub object: Object<'a>,
    pub record: Object<'a>,
    pub level: u16,
}

/// A trained method.
pub(super) struct Trained<'e, 'a> {
    pub record: Object<'a>,
    pub declaration: Declaration<'e, 'a>,
    pub counters: Option<Object<'a>>,
    pub profile: Option<Object<'a>>,
    pub can_branch: bool,
    pub can_loop: bool,
}

pub(super) struct Evidence<'e, 'a> {
    pub objects: &'e Objects<'a>,
    pub layout: &'a Body,
    pub header: &'e Header,
    pub population: &'e Population,
    /// About how many of each list to look at.
    most: usize,
    records: OnceCell<Vec<Object<'a>>>,
    compiles: OnceCell<Vec<Compile<'a>>>,
    classes: OnceCell<Vec<Object<'a>>>,
    well_known: OnceCell<[Option<Object<'a>>; WELL_KNOWN.len()]>,
    trained: OnceCell<Vec<Trained<'e, 'a>>>,
    distinct_pools: OnceCell<Vec<Pool<'a>>>,
    walks: OnceCell<Vec<Walk<'a>>>,
}

impl<'e, 'a> Evidence<'e, 'a> {
    pub fn new(
        objects: &'e Objects<'a>,
        header: &'e Header,
        population: &'e Population,
        most: usize,
    ) -> Self {
        Self {
            objects,
            layout: objects.layout,
            header,
            population,
            most,
            records: OnceCell::new(),
            compiles: OnceCell::new(),
            classes: OnceCell::new(),
            well_known: OnceCell::new(),
            trained: OnceCell::new(),
            distinct_pools: OnceCell::new(),
            walks: OnceCell::new(),
        }
    }

    fn sample(&self, addresses: &'e [Address]) -> impl Iterator<Item = Address> + use<'e> {
        addresses.iter().copied().step_by((addresses.len() / self.most).max(1))
    }

    /// Of methods.
    pub fn records(&self) -> &[Object<'a>] {
        let is_of_method = |&address: &Address| {
            self.objects.kind_at(address) == Some(self.layout.vtables.method_training_data)
        };
        let records = || self.sample(&self.population.records).filter(is_of_method);
        self.records
            .get_or_init(|| records().flat_map(|it| self.objects.method_record(it)).collect())
    }

    pub fn class_records(&self) -> impl Iterator<Item = Object<'a>> {
        let is_of_class = |&address: &Address| {
            self.objects.kind_at(address) == Some(self.layout.vtables.klass_training_data)
        };
        self.sample(&self.population.records)
            .filter(is_of_class)
            .flat_map(|it| self.objects.class_record(it))
    }

    pub fn compiles(&self) -> &[Compile<'a>] {
        let slots = self.layout.method_record.last_toplevel_compiles;
        self.compiles.get_or_init(|| self.compiles_in(slots).unwrap_or_default())
    }

    /// What the four words from `slots` on lead to.
    pub fn compiles_in(&self, slots: Field) -> Result<Vec<Compile<'a>>> {
        let mut compiles = Vec::new();
        for &record in self.records() {
            for (level, slot) in (1..=4).zip(0..) {
                if let Some(address) = record.nullable(slots.plus(slot * WORD))? {
                    compiles.push(Compile {
                        object: self.objects.compile_record(address)?,
                        record,
                        level,
                    });
                }
            }
        }
        Ok(compiles)
    }

    pub fn c2_compiles(&self) -> impl Iterator<Item = Object<'a>> {
        self.compiles().iter().filter(|compile| compile.level == 4).map(|compile| compile.object)
    }

    pub fn has_c2_compile(&self, record: Object<'_>) -> Result<bool> {
        Ok(record
            .nullable(self.layout.method_record.last_toplevel_compiles.plus(3 * WORD))?
            .is_some())
    }

    /// The Method of each record.
    pub fn methods(&self) -> impl Iterator<Item = Object<'a>> {
        let holder = self.layout.method_record.holder;
        self.records().iter().flat_map(move |record| self.objects.method(record.pointer(holder)?))
    }

    pub fn const_methods(&self) -> impl Iterator<Item = Object<'a>> {
        let field = self.layout.method.const_method;
        self.methods().flat_map(move |method| {
            self.objects.memory.object(method.pointer(field)?, "ConstMethod")
        })
    }

    /// One for each trained method, so many come more than once.
    pub fn pools(&self) -> impl Iterator<Item = Object<'a>> {
        let field = self.layout.const_method.constants;
        self.const_methods()
            .flat_map(move |method| self.objects.constant_pool(method.pointer(field)?))
    }

    /// Of the classes that have a trained method.
    pub fn distinct_pools(&self) -> &[Pool<'a>] {
        self.distinct_pools.get_or_init(|| {
            let mut pools: Vec<_> = self.declarations().map(|it| it.pool).collect();
            pools.sort_by_key(|pool| pool.object.address);
            pools.dedup_by_key(|pool| pool.object.address);
            pools
        })
    }

    pub fn declarations(&self) -> impl Iterator<Item = Declaration<'e, 'a>> {
        self.methods().flat_map(|method| Declaration::at(self.objects, method.address))
    }

    /// Of the built-in loaders.
    pub fn classes(&self) -> &[Object<'a>] {
        let infos = || self.sample(&self.population.built_in_classes);
        self.classes
            .get_or_init(|| infos().flat_map(|info| classes::at(self.objects, info)).collect())
    }

    pub fn custom_classes(&self) -> impl Iterator<Item = Object<'a>> {
        self.sample(&self.population.custom_classes)
            .flat_map(|info| classes::at(self.objects, info))
    }

    /// One of `WELL_KNOWN`.
    pub fn class(&self, name: &str) -> Result<Object<'a>> {
        let index_of = |name: &[u8]| WELL_KNOWN.iter().position(|known| known.as_bytes() == name);
        let classes = self.well_known.get_or_init(|| {
            let mut known = [None; WELL_KNOWN.len()];
            for class in self
                .population
                .built_in_classes
                .iter()
                .flat_map(|&info| classes::at(self.objects, info))
            {
                let name = class
                    .pointer(self.layout.class.name)
                    .and_then(|name| self.objects.symbol(name));
                if let Some(index) = name.ok().and_then(index_of) {
                    known[index] = Some(class);
                    if known.iter().all(Option::is_some) {
                        break;
                    }
                }
            }
            known
        });
        index_of(name.as_bytes())
            .and_then(|index| classes[index])
            .ok_or_else(|| misfit!("{name} is missing"))
    }

    /// A method of a well-known class, whose overloads are alike if it has any.
    pub fn method(&self, class: &str, name: &str) -> Result<Declaration<'e, 'a>> {
        for address in self.objects.pointers(
            self.class(class)?,
            self.layout.class.methods,
            "array of methods",
        )? {
            let method = Declaration::at(self.objects, address?)?;
            if self.objects.symbol(method.name_and_type()?.name)? == name.as_bytes() {
                return Ok(method);
            }
        }
        Err(misfit!("{class} has no method {name}"))
    }

    pub fn trained(&self) -> &[Trained<'e, 'a>] {
        let fields = &self.layout.method_record;
        let trained = |&record: &Object<'a>| {
            let declaration =
                Declaration::at(self.objects, record.pointer(fields.holder).ok()?).ok()?;
            let shape = declaration.code().and_then(|code| code.shape()).ok()?;
            let follow = |field| record.nullable(field).ok().flatten();
            Some(Trained {
                record,
                counters: follow(fields.final_counters)
                    .and_then(|it| self.objects.method_counters(it).ok()),
                profile: follow(fields.final_profile)
                    .and_then(|it| self.objects.method_data(it).ok()),
                can_branch: shape.can_branch,
                can_loop: shape.can_loop,

                declaration,
            })
        };
        self.trained.get_or_init(|| self.records().iter().filter_map(trained).collect())
    }

    pub fn walks(&self) -> &[Walk<'a>] {
        self.walks.get_or_init(|| profiles::walks(self))
    }

    /// Offsets within the objects, which end at the latest where another with a vtable starts.
    pub fn offsets_in(&self, objects: impl Iterator<Item = Object<'a>>, step: usize) -> Candidates {
        let mut size = None;
        for object in objects.take(super::SAMPLE) {
            let starts_next =
                |&at: &usize| self.objects.kind_at(Address(object.address.0 + at as u64)).is_some();
            let limit = size.unwrap_or(MAX_STRUCT_BYTES);
            size = Some((WORD..limit).step_by(WORD).find(starts_next).unwrap_or(limit));
        }
        steps(step, size.unwrap_or(0))
    }

    /// Whether a field lies outside the words that hold pointers, whose halves can pass for numbers.
    pub fn is_number(&self, object: Object<'_>, field: Field) -> Result<bool> {
        let word = object.word(Field(field.0 & !(WORD as u16 - 1)))?;
        Ok(!self.objects.memory.holds(Address(word)))
    }

    /// Whether one of an object's first words points at an address.
    pub fn points_at(&self, object: Object<'_>, target: Address) -> bool {
        let mut words = object.rest().as_chunks::<WORD>().0.iter().take(8);
        words.any(|word| *word == target.0.to_le_bytes())
    }
}
