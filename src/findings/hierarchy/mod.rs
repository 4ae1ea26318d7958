//! The classes in the cache, as C2's class hierarchy analysis would see them.

mod node;
mod overrides;

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use self::node::{Node, Subtypes};
use self::overrides::Overrides;
use super::effort::Effort;
use crate::training::{Class, ClassKind, ClassName, is_hidden};

const ROOT: &str = "java.lang.Object";
/// Each class on a walk costs a search of its methods.
const STEPS_PER_CLASS: usize = 4;
/// With fewer subtypes, a look at each is quicker than building `Overrides`.
const WIDE_FROM: usize = 256;

pub(super) struct Hierarchy<'t> {
    pub effort: Effort,
    nodes: Vec<Node<'t>>,
    by_name: HashMap<&'t str, usize>,
    overrides: OnceCell<Overrides<'t>>,
}

impl<'t> Hierarchy<'t> {
    /// If two classes have one name, the first stands for both. A custom loader's classes come last.
    pub fn new(sorted: &'t [Class], effort: Effort) -> Self {
        let classes = || {
            let firsts = sorted.chunk_by(|a, b| a.class == b.class).map(|same_name| &same_name[0]);
            // A profile keeps no row for a lambda's class, so nothing could be told of one.
            firsts.filter(|class| !is_hidden(class.class.as_str()))
        };
        let by_name: HashMap<_, _> = classes().map(|class| class.class.as_str()).zip(0..).collect();
        let index_of = |name: &ClassName| by_name.get(name.as_str()).copied();
        let node = |class: &'t Class| Node {
            class,
            superclass: class.extends.as_ref().and_then(index_of),
            interfaces: class
                .implements
                .iter()
                .filter(|&it| Some(it) != class.extends.as_ref())
                .filter_map(index_of)
                .collect(),
            direct_subtypes: Vec::new(),
            subtypes: OnceCell::new(),
        };
        let mut nodes: Vec<_> = classes().map(node).collect();
        for index in 0..nodes.len() {
            for supertype in nodes[index].supertypes().collect::<Vec<_>>() {
                nodes[supertype].direct_subtypes.push(index);
            }
        }
        Self { effort, nodes, by_name, overrides: OnceCell::new() }
    }

    pub fn knows(&self, class: &str) -> bool {
        self.by_name.contains_key(class)
    }

    /// The classes that an instance of `class` can have, by name.
    pub fn concrete_subtypes(&self, class: &str) -> impl ExactSizeIterator<Item = &'t ClassName> {
        self.concrete_indices(class).iter().map(|&index| &self.nodes[index].class.class)
    }

    pub fn is_concrete_subtype(&self, subtype: &str, class: &str) -> bool {
        let index = self.by_name.get(subtype);
        index.is_some_and(|index| self.concrete_indices(class).binary_search(index).is_ok())
    }

    fn concrete_indices(&self, class: &str) -> &[usize] {
        self.subtypes(class).map_or(&[], |subtypes| &subtypes.concrete)
    }

    /// Whether every class that implements an interface descends from one that does.
    pub fn has_one_implementor(&self, interface: &str) -> bool {
        self.subtypes(interface).is_some_and(|subtypes| subtypes.implementors == 1)
    }

    fn subtypes(&self, class: &str) -> Option<&Subtypes> {
        let start = *self.by_name.get(class)?;
        Some(self.nodes[start].subtypes.get_or_init(|| {
            let mut all = self.reachable(start, |node| node.direct_subtypes.iter().copied());
            all.sort_unstable();
            let is_inherited = |node: &Node<'_>| {
                node.superclass.is_some_and(|index| all.binary_search(&index).is_ok())
            };
            let nodes = all.iter().map(|&index| &self.nodes[index]);
            let implementors = nodes
                .filter(|node| node.class.kind != ClassKind::Interface && !is_inherited(node))
                .count();
            all.retain(|&index| self.nodes[index].class.kind == ClassKind::Concrete);
            Subtypes { concrete: all, depth_first: OnceCell::new(), implementors }
        }))
    }

    pub fn is_subclass(&self, class: &str, ancestor: &str) -> bool {
        let mut superclasses =
            self.by_name.get(class).into_iter().flat_map(|&start| self.superclasses(start));
        superclasses.any(|index| self.nodes[index].class.class.as_str() == ancestor)
    }

    /// Whether a class is, extends or implements another.
    pub fn is_subtype(&self, class: &str, supertype: &str) -> bool {
        let Some((&start, wanted)) = self.by_name.get(class).zip(self.by_name.get(supertype))
        else {
            return class == supertype;
        };
        self.reachable(start, Node::supertypes).contains(wanted)
    }

    /// `start` included. A chain longer than the list of classes is a circle, and ends the analysis.
    fn superclasses(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&index| self.nodes[index].superclass)
            .zip(0..)
            .take_while(|&(_, depth)| {
                self.effort.spend(if depth < self.nodes.len() {
                    STEPS_PER_CLASS
                } else {
                    usize::MAX
                })
            })
            .map(|(index, _)| index)
    }

    /// The class whose method runs when `selector` is called on `class`.
    pub fn implementer(&self, class: &str, selector: &str) -> Option<&'t ClassName> {
        let class = if class.starts_with('[') { ROOT } else { class };
        self.implementer_at(*self.by_name.get(class)?, selector)
    }

    /// The class that implements this method, if that is one class for every subtype.
    pub fn only_implementer(&self, class: &str, selector: &str) -> Option<&'t ClassName> {
        let Some(subtypes) = self.subtypes(class).filter(|it| !it.concrete.is_empty()) else {
            return self.implementer(class, selector);
        };
        let implementer = self.implementer_at(subtypes.concrete[0], selector)?;
        let runs_it = |index: usize| self.implementer_at(index, selector) == Some(implementer);
        if subtypes.concrete.len() < WIDE_FROM {
            return subtypes.concrete.iter().copied().all(runs_it).then_some(implementer);
        }

        let overrides = self.overrides.get_or_init(|| Overrides::of(&self.nodes));
        let mut left = &subtypes.depth_first.get_or_init(|| {
            let mut classes = subtypes.concrete.clone();
            classes.sort_by_key(|&index| overrides.position(index));
            classes
        })[..];
        let is_default =
            self.nodes[self.by_name[implementer.as_str()]].class.kind == ClassKind::Interface;
        let each_may_differ = is_default && overrides.has_rival_defaults(selector);
        while let [first, rest @ ..] = left {
            if !runs_it(*first) {
                return None;
            }
            left = if each_may_differ { rest } else { overrides.after_the_like(left, selector) };
        }
        Some(implementer)
    }

    fn implementer_at(&self, start: usize, selector: &str) -> Option<&'t ClassName> {
        let declaring = |index: usize| {
            let class = self.nodes[index].class;
            class
                .methods
                .binary_search_by(|method| (**method).cmp(selector))
                .is_ok()
                .then_some(&class.class)
        };
        // The nearest default method is the most specific one, except in some diamond-shaped hierarchies.
        self.superclasses(start)
            .find_map(declaring)
            .or_else(|| self.reachable(start, Node::supertypes).into_iter().find_map(declaring))
    }

    /// Nearest first, `start` included.
    fn reachable<'h, I: Iterator<Item = usize>>(
        &'h self,
        start: usize,
        next: impl Fn(&'h Node<'t>) -> I,
    ) -> Vec<usize> {
        let mut found = vec![start];
        let mut seen = HashSet::from_iter([start]);
        let mut visited = 0;
        while let Some(&index) = found.get(visited) {
            let edges = next(&self.nodes[index]).take_while(|_| self.effort.spend(STEPS_PER_CLASS));
            found.extend(edges.filter(|&neighbour| seen.insert(neighbour)));
            visited += 1;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::Training;

    fn with_hierarchy(test: impl FnOnce(&Hierarchy<'_>)) {
        let snapshot = r#"{"format_version": 1, "methods": [], "classes": [
            {"class": "java.lang.Object", "methods": ["hashCode()I"]},
            {"class": "Named", "kind": "interface", "methods": ["name()V"]},
            {"class": "Loud", "kind": "interface", "implements": ["Named"], "methods": ["name()V"]},
            {"class": "Pet", "kind": "abstract", "extends": "java.lang.Object", "implements": ["Named"], "methods": ["feed()V", "legs()I"]},
            {"class": "Dog", "extends": "Pet", "methods": ["legs()I"]},
            {"class": "Pug", "extends": "Dog"},
            {"class": "Hen", "extends": "Pet", "implements": ["Loud"]}
        ]}"#;
        let training = Training::from_snapshot(snapshot).unwrap();
        test(&Hierarchy::new(&training.classes, Effort::for_run(&training)));
    }

    #[test]
    fn a_call_runs_the_nearest_method_and_a_default_one_last() {
        with_hierarchy(|hierarchy| {
            let runs =
                |class, selector| hierarchy.implementer(class, selector).map(ClassName::as_str);
            assert_eq!(
                [runs("Pug", "legs()I"), runs("Hen", "legs()I")],
                [Some("Dog"), Some("Pet")]
            );
            assert_eq!(
                [runs("Pug", "name()V"), runs("Hen", "name()V")],
                [Some("Named"), Some("Loud")]
            );
            assert_eq!([runs("[I", "hashCode()I"), runs("Pug", "fly()V")], [Some(ROOT), None]);
        });
    }

    #[test]
    fn a_call_is_bound_only_if_every_concrete_subtype_runs_one_method() {
        with_hierarchy(|hierarchy| {
            let only = |class, selector| {
                hierarchy.only_implementer(class, selector).map(ClassName::as_str)
            };
            assert_eq!(
                [only("Pet", "feed()V"), only("Dog", "legs()I")],
                [Some("Pet"), Some("Dog")]
            );
            assert_eq!([only("Pet", "legs()I"), only("Pet", "name()V")], [None, None]);
            assert!(
                hierarchy
                    .concrete_subtypes("Named")
                    .map(ClassName::as_str)
                    .eq(["Dog", "Hen", "Pug"])
            );
            assert!(
                hierarchy.has_one_implementor("Named") && !hierarchy.has_one_implementor("Absent")
            );
            assert!(hierarchy.is_subclass("Pug", "Pet") && !hierarchy.is_subclass("Pet", "Pug"));
        });
    }

    /// 4,000 leaves five levels below a base with 300 methods, of which one leaf overrides the last.
    #[test]
    fn a_wide_hierarchy_costs_little_for_each_method() {
        use serde_json::json;
        let selectors: Vec<_> = (0..300).map(|n| format!("m{n}()V")).collect();
        let mut classes = vec![json!({"class": "B0", "methods": selectors})];
        classes.extend(
            (1..5).map(|n| json!({"class": format!("B{n}"), "extends": format!("B{}", n - 1)})),
        );
        classes.extend((0..4000).map(|n| json!({"class": format!("L{n}"), "extends": "B4"})));
        classes[2345]["methods"] = json!(["m299()V"]);
        let snapshot = json!({"format_version": 1, "methods": [], "classes": classes}).to_string();
        let training = Training::from_snapshot(&snapshot).unwrap();
        let hierarchy = Hierarchy::new(&training.classes, Effort::for_run(&training));

        let bound: Vec<_> =
            selectors.iter().map(|it| hierarchy.only_implementer("B0", it).is_some()).collect();
        assert_eq!(bound, [vec![true; 299], vec![false]].concat());
        // A look at every leaf for every method would take 29 million steps of the 22 million.
        assert!(hierarchy.effort.spend(21_900_000));
    }

    #[test]
    fn a_circle_of_superclasses_ends_the_walk_at_once() {
        let snapshot = r#"{"format_version": 1, "methods": [], "classes": [{"class": "A", "extends": "B"}, {"class": "B", "extends": "A"}]}"#;
        let training = Training::from_snapshot(snapshot).unwrap();
        let hierarchy = Hierarchy::new(&training.classes, Effort::for_run(&training));
        assert_eq!(hierarchy.superclasses(0).count(), 2);
        assert!(hierarchy.effort.require_enough().is_err());
    }
}
