//! Puts methods in the order of `Method::by_identity`.
//!
//! Names share long beginnings, and comparing them whole would take a quarter of the time of `select`.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::method::Method;

pub(crate) fn in_order(mut methods: Vec<Option<Method>>) -> Vec<Method> {
    let mut order = keys(&methods);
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

/// For each method: 32 bits with the rank of its class, the first 8 bytes after that, and 32 bits with its position.
fn keys(methods: &[Option<Method>]) -> Vec<u128> {
    let mut classes = HashMap::<&str, u32>::default();
    let mut keys = Vec::with_capacity(methods.len());
    for (position, method) in (0u32..).zip(methods) {
        let Some(method) = method else { continue };
        let (class, selector) =
            method.name().split_at(method.name().len() - method.name.selector().len());
        let first_bytes =
            std::array::from_fn(|at| selector.as_bytes().get(at).copied().unwrap_or(0));
        let number = classes.len() as u32;
        let number = *classes.entry(class).or_insert(number);
        keys.push(
            u128::from(number) << 96
                | u128::from(u64::from_be_bytes(first_bytes)) << 32
                | u128::from(position),
        );
    }
    let mut classes = Vec::from_iter(classes);
    classes.sort_unstable();
    // With colons in a class's name, the methods of two classes can mingle. Only whole names tell then.
    let can_mingle = classes.windows(2).any(|pair| pair[1].0.starts_with(pair[0].0));
    let mut ranks = vec![0u128; classes.len()];
    (0..).zip(classes).for_each(|(rank, (_, number))| ranks[number as usize] = rank);
    for key in &mut keys {
        *key = if can_mingle {
            *key << 96 >> 96
        } else {
            ranks[(*key >> 96) as usize] << 96 | *key << 32 >> 32
        };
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
