//! The training records: what the precompiler selects from them, and how they grow.

use std::collections::HashMap;

use super::SecondRun;
use super::code::Compiled;
use super::file::File;

/// The addresses of the objects of each kind.
pub struct Records {
    profiles: Vec<usize>,
    counters: Vec<usize>,
    methods: Vec<usize>,
    compiles: Vec<usize>,
}

impl Records {
    pub fn find(file: &File) -> Self {
        let [profiles, counters, methods, compiles] = [7, 8, 15, 16].map(|kind| {
            let vtable = file.base + 8 * file.get(file.stream + 8 * (9 + kind), 8) + 8;
            file.words().filter(|&it| file.get(it, 8) == vtable).collect()
        });
        Self { profiles, counters, methods, compiles }
    }

    pub fn repeat_ids(&self, file: &mut File) {
        let mut again =
            Vec::from_iter(self.compiles.iter().filter(|&it| file.get(it + 24, 2) != 3));
        again.sort_by_key(|&it| file.get(it + 28, 4));
        (1..).zip(again).for_each(|(id, compile)| file.set(compile + 28, 4, id));
    }

    /// The passes of JEP 544, from the bytes and without the product's reader.
    pub fn select(&self, file: &File) -> Vec<Compiled> {
        let mut methods =
            Vec::from_iter(self.methods.iter().filter_map(|&it| selectable(file, it)));
        methods.sort_by_key(|&(first_id, ..)| first_id);
        let passes = [(5, 4..=4), (1, 1..=1), (2, 2..=3), (4, 4..=4)].map(|(level, tops)| {
            let taken = methods.iter().filter(move |(_, top, _)| tops.contains(top));
            taken.map(move |(.., method)| Compiled { level, ..method.clone() })
        });
        passes.into_iter().flatten().collect()
    }

    /// The compile records and the counters get a word at 32. The profiles move too, or a hole would follow each.
    pub fn grow(&self, file: &mut File) {
        let profiles = self.profiles.iter().map(|&it| (it, file.get(it + 16, 4), 0));
        let counters = self.counters.iter().map(|&it| (it, 64, 8));
        let compiles = self.compiles.iter().map(|&it| (it, 80, 8));
        let mut all = Vec::from_iter(profiles.chain(counters).chain(compiles));
        all.sort();
        let moved = all.into_iter().map(|(address, size, more)| {
            let grown = |old: &[u8]| [&old[..32], &vec![0; more], &old[32..]].concat();
            (address, file.replace(address, size, grown))
        });
        let moved = moved.collect();
        follow(file, &moved);
    }

    pub fn add_second_run(&self, file: &mut File, run: SecondRun) {
        let grown = |old: &[u8]| {
            let levels = if run == SecondRun::Same { &old[64..80] } else { &[0; 16] };
            [&old[..80], &[0; 32], levels, &old[80..]].concat()
        };
        let moved = self.methods.iter().map(|&it| (it, file.replace(it, 104, grown))).collect();
        follow(file, &moved);

        // The training dictionary holds offsets, and no pointers.
        let tag = (file.stream..).step_by(8).find(|&at| file.get(at, 8) as i64 == -4).unwrap();
        let table = tag + 8 * 32;
        let [buckets, entries] = [16, 24].map(|at| file.base + 8 * file.get(table + at, 8));
        let count = file.get(buckets + 4 * file.get(table + 8, 8), 4) & 0x3fff_ffff;
        for at in (entries..).step_by(4).take(count) {
            if let Some(new) = moved.get(&(file.base + 8 * file.get(at, 4))) {
                file.set(at, 4, (new - file.base) / 8);
            }
        }
    }
}

/// Its smallest compile id, its highest top-level compile, and the method.
fn selectable(file: &File, record: usize) -> Option<(usize, usize, Compiled)> {
    const NATIVE_OR_ABSTRACT: usize = 0x500;
    const BUILT_IN_LOADER: usize = 0x380;
    let pointer = |address| file.get(address, 8);
    let symbol = |address| file.bytes(address + 6, file.get(address + 4, 2));

    let method = Some(pointer(record + 24)).filter(|&it| it != 0)?;
    let constants = pointer(method + 8);
    let pool = pointer(constants + 8);
    let class = pointer(pool + 24);
    if file.get(method + 44, 2) & NATIVE_OR_ABSTRACT != 0
        || file.get(class + 316, 4) & BUILT_IN_LOADER == 0
    {
        return None;
    }
    let slots = (0..4).map(|slot| pointer(record + 32 + 8 * slot)).filter(|&it| it != 0);
    let first_id = slots.map(|compile| file.get(compile + 28, 4)).min()?;
    let entries = pool + pointer(file.stream + 32);
    let member = [36, 38].map(|at| symbol(pointer(entries + 8 * file.get(constants + at, 2))));
    let class = symbol(pointer(class + 24)).iter().map(|&it| if it == b'/' { b'.' } else { it });
    let compiled = Compiled {
        level: 0,
        id: (method - file.base) / 8,
        class: class.collect(),
        member: member.concat(),
        bytecode_size: file.get(constants + 34, 2),
    };
    Some((first_id, file.get(record + 64, 4), compiled))
}

/// Makes each pointer follow its object.
fn follow(file: &mut File, moved: &HashMap<usize, usize>) {
    for address in file.words() {
        if let Some(&new) = moved.get(&file.get(address, 8)) {
            file.set(address, 8, new);
        }
    }
}
