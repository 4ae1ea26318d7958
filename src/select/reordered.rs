//! Which methods a precompiler would take at another place in its order.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::applied::Applied;
use crate::training::{CodeLevel, Method, MethodName};

/// A method that both sides select at one level. Its places count only such methods, from 1 and through all passes.
#[derive(Debug, Serialize)]
pub(crate) struct Reordered<'a> {
    pub method: &'a MethodName,
    pub level: CodeLevel,
    pub old_place: usize,
    pub new_place: usize,
}

/// The fewest methods whose move turns the old order into the new one. They come in the new order.
pub(super) fn reordered<'a>(
    sides: &[Applied<'_, 'a>; 2],
    is_compared: impl Fn(&Method) -> bool,
) -> Vec<Reordered<'a>> {
    let [old, new] = sides.each_ref().map(|side| {
        let compiles = side.passes.iter().flat_map(|pass| {
            pass.taken().iter().filter(|it| is_compared(it)).map(|&it| (&it.name, pass.level))
        });
        let mut seen = HashSet::default();
        Vec::from_iter(compiles.filter(|&it| seen.insert(it)))
    });
    let in_new: HashSet<_> = new.iter().collect();
    let old_places: HashMap<_, usize> =
        old.iter().filter(|it| in_new.contains(it)).zip(1..).collect();
    let common = new.iter().filter_map(|it| Some((*it, *old_places.get(it)?)));
    let all = Vec::from_iter(common.zip(1..).map(|(((method, level), old_place), new_place)| {
        Reordered { method, level, old_place, new_place }
    }));
    let unmoved = longest_rising_run(&Vec::from_iter(all.iter().map(|it| it.old_place)));
    all.into_iter().filter(|it| !unmoved.contains(&it.old_place)).collect()
}

/// A longest increasing subsequence, by patience sorting.
fn longest_rising_run(numbers: &[usize]) -> HashSet<usize> {
    // For each length, the position of the smallest number in which a run of that length ends.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(numbers.len());
    for (position, &number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < number);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = position,
            None => ends.push(position),
        }
    }
    std::iter::successors(ends.last().copied(), |&it| previous[it]).map(|it| numbers[it]).collect()
}
