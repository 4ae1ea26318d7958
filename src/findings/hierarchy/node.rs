//! A class, and its neighbours in the hierarchy. Each is given by its position in the list of nodes.

use std::cell::OnceCell;

use crate::training::Class;

pub(super) struct Node<'t> {
    pub class: &'t Class,
    pub superclass: Option<usize>,
    pub interfaces: Vec<usize>,
    pub direct_subtypes: Vec<usize>,
    pub subtypes: OnceCell<Subtypes>,
}

pub(super) struct Subtypes {
    /// By name.
    pub concrete: Vec<usize>,
    /// Those nodes again, in the order of `Overrides`.
    pub depth_first: OnceCell<Vec<usize>>,
    /// How many subtypes are classes, abstract or not, whose superclass is no subtype.
    pub implementors: usize,
}

impl Node<'_> {
    pub fn supertypes(&self) -> impl Iterator<Item = usize> {
        self.superclass.into_iter().chain(self.interfaces.iter().copied())
    }
}
