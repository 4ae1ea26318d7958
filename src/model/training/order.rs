//! Puts methods in the order of `Method::by_identity`.
//!
//! Names share long beginnings, and comparing them whole would take a quarter of the time of `select`.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::method::Method;

/// What some of the methods are sorted by. A thread notes each as it decodes it, while the name is in the CPU's cache.
#[derive(Default)]
pub(crate) struct SortKeys {
    /// Each class, with its `::`, is numbered as it is met.
    classes: HashMap<Box<str>, u32>,
    /// For each method: 32 bits with the number of its class, the first 8 bytes after that, and 32 bits with its position.
    keys: Vec<u128>,
}

impl SortKeys {
    pub fn note(&mut self, position: usize, method: &Method) {
        let name = method.name();
        let (class, selector) = name.split_at(name.len() - method.name.selector().len());
        let first_bytes =
            std::array::from_fn(|at| selector.as_bytes().get(at).copied().unwrap_or(0));
        let number = self.classes.get(class).copied().unwrap_or_else(|| {
            let number = self.classes.len() as u32;
            *self.classes.entry(class.into()).or_insert(number)
        });
        let first_bytes = u128::from(u64::from_be_bytes(first_bytes));
        self.keys.push(u128::from(number) << 96 | first_bytes << 32 | position as u128);
    }
}

/// `parts` have noted each of the methods once.
pub(crate) fn in_order(mut methods: Vec<Option<Method>>, parts: &[SortKeys]) -> Vec<Method> {
    let mut order = with_ranks(parts);
    order.sort_unstable();
    let position = |key: &u128| *key as u32 as usize;
    for tied in order.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        let method = |key: &u128| methods[position(key)].as_ref();
        tied.sort_by(|a, b| {
            method(a).zip(method(b)).map_or(Ordering::Equal, |(a, b)| a.by_identity(b))
        });
    }
    let mut sorted = Vec::with_capacity(order.len());
    sorted.extend(order.iter().filter_map(|key| methods[position(key)].take()));
    sorted
}

/// All the keys, with the rank of each class in place of its number.
fn with_ranks(parts: &[SortKeys]) -> Vec<u128> {
    let mut classes = Vec::from_iter(parts.iter().flat_map(|part| part.classes.keys()));
    classes.sort_unstable();
    classes.dedup();
    // With colons in a class's name, the methods of two classes can mingle. Only whole names tell then.
    let can_mingle = classes.windows(2).any(|pair| pair[1].starts_with(&**pair[0]));
    let mut keys = Vec::with_capacity(parts.iter().map(|part| part.keys.len()).sum());
    for part in parts {
        let mut ranks = vec![0; part.classes.len()];
        for (class, &number) in &part.classes {
            ranks[number as usize] = classes.partition_point(|&it| it < class) as u128;
        }
        keys.extend(part.keys.iter().map(|key| match can_mingle {
            true => key << 96 >> 96,
            false => ranks[(key >> 96) as usize] << 96 | key << 32 >> 32,
        }));
    }
    keys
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
