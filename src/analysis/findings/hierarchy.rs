//! The classes in the cache, as C2's class hierarchy analysis would see them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::effort::Effort;
use crate::model::training::{Class, ClassKind, ClassName};

const ROOT: &str = "java.lang.Object";
/// Each class on a walk costs a search of its methods.
const STEPS_PER_CLASS: usize = 4;

pub(super) struct Hierarchy<'t> {
    pub effort: Effort,
    nodes: Vec<Node<'t>>,
    by_name: HashMap<&'t str, usize>,
}

struct Node<'t> {
    class: &'t Class,
    superclass: Option<usize>,
    interfaces: Vec<usize>,
    direct_subtypes: Vec<usize>,
    subtypes: OnceCell<Subtypes>,
}

struct Subtypes {
    concrete: Vec<usize>,
    /// The classes among them, abstract or not, whose superclass is not.
    implementors: usize,
}

impl<'t> Hierarchy<'t> {
    /// Of two classes with one name the first stands for both, and a custom loader's come last.
    pub fn new(sorted: &'t [Class], effort: Effort) -> Self {
        let classes = || sorted.chunk_by(|a, b| a.class == b.class).map(|same_name| &same_name[0]);
        let by_name: HashMap<_, _> = classes().map(|class| class.class.as_str()).zip(0..).collect();
        let index_of = |name: &ClassName| by_name.get(name.as_str()).copied();
        let node = |class: &'t Class| Node {
            class,
            superclass: class.extends.as_ref().and_then(index_of),
            interfaces: class.implements.iter().filter_map(index_of).collect(),
            direct_subtypes: Vec::new(),
            subtypes: OnceCell::new(),
        };
        let mut nodes: Vec<_> = classes().map(node).collect();
        for index in 0..nodes.len() {
            for supertype in nodes[index].supertypes().collect::<Vec<_>>() {
                nodes[supertype].direct_subtypes.push(index);
            }
        }
        Self { effort, nodes, by_name }
    }

    pub fn knows(&self, class: &str) -> bool {
        self.by_name.contains_key(class)
    }

    /// The classes that an instance of `class` can have, by name.
    pub fn concrete_subtypes(&self, class: &str) -> impl ExactSizeIterator<Item = &'t ClassName> {
        self.concrete_indices(class).iter().map(|&index| &self.nodes[index].class.class)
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
            Subtypes { concrete: all, implementors }
        }))
    }

    pub fn is_subclass(&self, class: &str, ancestor: &str) -> bool {
        let mut superclasses =
            self.by_name.get(class).into_iter().flat_map(|&start| self.superclasses(start));
        superclasses.any(|index| self.nodes[index].class.class.as_str() == ancestor)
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

    /// The same, if it is one class for every subtype.
    pub fn only_implementer(&self, class: &str, selector: &str) -> Option<&'t ClassName> {
        let Some((&first, rest)) = self.concrete_indices(class).split_first() else {
            return self.implementer(class, selector);
        };
        let implementer = self.implementer_at(first, selector)?;
        rest.iter()
            .all(|&other| self.implementer_at(other, selector) == Some(implementer))
            .then_some(implementer)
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
        // The nearest default method is, but for odd diamonds, the most specific.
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

impl Node<'_> {
    fn supertypes(&self) -> impl Iterator<Item = usize> {
        self.superclass.into_iter().chain(self.interfaces.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Training;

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

    #[test]
    fn a_circle_of_superclasses_ends_the_walk_at_once() {
        let snapshot = r#"{"format_version": 1, "methods": [], "classes": [{"class": "A", "extends": "B"}, {"class": "B", "extends": "A"}]}"#;
        let training = Training::from_snapshot(snapshot).unwrap();
        let hierarchy = Hierarchy::new(&training.classes, Effort::for_run(&training));
        assert_eq!(hierarchy.superclasses(0).count(), 2);
        assert!(hierarchy.effort.require_enough().is_err());
    }
}
