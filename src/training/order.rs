//! Puts methods in the order of `Method::by_identity`.
//!
//! Names share long beginnings, and comparing them whole would take a quarter of the time of `select`.

use std::collections::BTreeMap;
use std::hint::black_box;

use foldhash::HashMap;

use super::method::Method;

/// Some of a run's methods, by class. Each thread fills one, while the names are still in the CPU's cache.
pub(crate) struct Unsorted {
    /// Each with its position in the input, which decides between equal ones.
    methods: Vec<Option<(Method, u32)>>,
    /// By the class with its `::`: the first 8 bytes after that, and the index in `methods`.
    classes: HashMap<Box<str>, Vec<(u64, u32)>>,
}

impl Unsorted {
    pub fn with_room_for(methods: usize) -> Self {
        Self { methods: Vec::with_capacity(methods), classes: HashMap::default() }
    }

    pub fn push(&mut self, method: Method, position: usize) {
        let name = method.name();
        let (class, selector) = name.split_at(name.len() - method.name.selector().len());
        let first_bytes =
            std::array::from_fn(|at| selector.as_bytes().get(at).copied().unwrap_or(0));
        let key = (u64::from_be_bytes(first_bytes), self.methods.len() as u32);
        match self.classes.get_mut(class) {
            Some(keys) => keys.push(key),
            None => drop(self.classes.insert(class.into(), vec![key])),
        }
        self.methods.push(Some((method, position as u32)));
    }
}

/// A method among several `Unsorted`.
#[derive(Clone, Copy)]
struct Key {
    first_bytes: u64,
    part: u32,
    index: u32,
}

pub(crate) fn in_order(mut parts: Vec<Unsorted>) -> Vec<Method> {
    let mut sorted = Vec::with_capacity(parts.iter().map(|part| part.methods.len()).sum());
    for mut keys in keys_by_class(&parts) {
        let entry = |key: &Key| parts[key.part as usize].methods[key.index as usize].as_ref();
        // Loading them all now is quicker than waiting for each in turn below.
        keys.iter().for_each(|key| _ = black_box(entry(key).map(|it| (it.0.name().len(), it.1))));
        keys.sort_unstable_by_key(|key| key.first_bytes);
        for tied in keys.chunk_by_mut(|a, b| a.first_bytes == b.first_bytes) {
            tied.sort_unstable_by(|a, b| {
                let ((a, a_position), (b, b_position)) =
                    entry(a).zip(entry(b)).expect("each is taken once");
                a.by_identity(b).then(a_position.cmp(b_position))
            });
        }
        let taken = keys
            .iter()
            .filter_map(|key| parts[key.part as usize].methods[key.index as usize].take());
        sorted.extend(taken.map(|(method, _)| method));
    }
    sorted
}

/// In the order of the classes.
fn keys_by_class(parts: &[Unsorted]) -> Vec<Vec<Key>> {
    let mut classes = BTreeMap::<&str, Vec<_>>::new();
    for (part, unsorted) in (0..).zip(parts) {
        for (class, keys) in &unsorted.classes {
            let keys = keys.iter().map(|&(first_bytes, index)| Key { first_bytes, part, index });
            classes.entry(class).or_default().extend(keys);
        }
    }
    // With colons in a class's name, the methods of two classes can mingle. Only whole names tell then.
    let can_mingle = classes.keys().zip(classes.keys().skip(1)).any(|(a, b)| b.starts_with(a));
    match can_mingle {
        true => {
            vec![classes.into_values().flatten().map(|key| Key { first_bytes: 0, ..key }).collect()]
        }
        false => classes.into_values().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_is_the_order_of_whole_names(names in proptest::collection::btree_set("[a$:]{1,2}::[ab]{1,2}(bbbbbbb[ab])?\\(\\)V", 0..12)) {
            let records: Vec<_> = names.iter().rev().map(|name| serde_json::json!({ "method": name })).collect();
            let snapshot = serde_json::json!({ "format_version": 1, "methods": records }).to_string();
            let run = crate::Training::from_snapshot(&snapshot).unwrap();
            assert!(run.methods.iter().map(Method::name).eq(&names));
        }
    }
}
