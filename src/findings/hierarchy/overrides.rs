//! Tells which classes must run the same method, without looking the method up in each.
//!
//! Classes are numbered depth first along `extends`, so each with its subclasses is one range of
//! positions. Which method a class inherits can change only where the range of a declaring class
//! starts or ends.

use foldhash::HashMap;

use super::node::Node;
use crate::training::ClassKind;

/// A class's place in the depth-first order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(usize);

pub(super) struct Overrides<'t> {
    /// By index of the node. A class on a circle of superclasses has none.
    positions: Vec<Option<Position>>,
    by_selector: HashMap<&'t str, Declarations>,
}

#[derive(Default)]
struct Declarations {
    /// In order.
    range_edges: Vec<Position>,
    default_methods: usize,
}

enum Visit {
    Enter(usize),
    Leave(usize),
}

impl<'t> Overrides<'t> {
    pub fn of(nodes: &[Node<'t>]) -> Self {
        let mut this = Self { positions: vec![None; nodes.len()], by_selector: HashMap::default() };
        let roots = (0..nodes.len()).filter(|&index| nodes[index].superclass.is_none());
        let mut to_visit: Vec<_> = roots.map(Visit::Enter).collect();
        let mut next = 0;
        while let Some(visit) = to_visit.pop() {
            let (Visit::Enter(index) | Visit::Leave(index)) = visit;
            let is_entering = matches!(visit, Visit::Enter(_));
            let class = nodes[index].class;
            for selector in &class.methods {
                let declarations = this.by_selector.entry(selector).or_default();
                declarations.range_edges.push(Position(next));
                declarations.default_methods +=
                    usize::from(is_entering && class.kind == ClassKind::Interface);
            }
            if is_entering {
                this.positions[index] = Some(Position(next));
                next += 1;
                to_visit.push(Visit::Leave(index));
                let subtypes = nodes[index].direct_subtypes.iter().copied();
                to_visit.extend(
                    subtypes.filter(|&it| nodes[it].superclass == Some(index)).map(Visit::Enter),
                );
            }
        }
        this
    }

    pub fn position(&self, index: usize) -> Option<Position> {
        self.positions[index]
    }

    /// Whether a class that inherits no such method from a superclass has a choice of default methods.
    pub fn has_rival_defaults(&self, selector: &str) -> bool {
        self.by_selector.get(selector).is_some_and(|declarations| declarations.default_methods > 1)
    }

    /// What is left of some classes, in the order of their positions, after the first and all that
    /// inherit `selector` from the same superclass as it.
    pub fn after_the_like<'c>(&self, classes: &'c [usize], selector: &str) -> &'c [usize] {
        let edges = self.by_selector.get(selector).map_or(&[][..], |it| &it.range_edges);
        let Some(first) = classes.first().and_then(|&first| self.position(first)) else {
            return classes.get(1..).unwrap_or_default();
        };
        match edges.get(edges.partition_point(|&edge| edge <= first)) {
            Some(&edge) => {
                &classes[classes.partition_point(|&it| self.position(it) < Some(edge))..]
            }
            None => &[],
        }
    }
}
