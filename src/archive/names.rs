//! Builds each name once, however many records mention it.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;

use super::declaration::Declaration;
use super::error::{Result, ensure, misfit};
use super::memory::{Address, Object};
use super::objects::Objects;
use super::pool::{NameAndType, Reference};
use crate::training::{ClassName, Loader, MethodName, Selector};

const DYNAMIC_CLASS: &str = "<dynamic>";

pub(super) struct Names<'o, 'a> {
    pub objects: &'o Objects<'a>,
    classes: HashMap<Address, ClassName>,
    methods: HashMap<Reference, MethodName>,
    selectors: HashMap<NameAndType, Selector>,
}

impl<'o, 'a> Names<'o, 'a> {
    pub fn new(objects: &'o Objects<'a>, expected_methods: usize) -> Self {
        let methods = HashMap::with_capacity_and_hasher(expected_methods, Default::default());
        Self { objects, classes: HashMap::default(), methods, selectors: HashMap::default() }
    }

    pub fn class(&mut self, class: Object<'_>) -> Result<ClassName> {
        let symbol = class.pointer(self.objects.layout.class.name)?;
        let name = class_name(self.objects, &mut self.classes, symbol)?;
        self.objects.budget.mention(name.as_str())?;
        Ok(name.clone())
    }

    pub fn method(&mut self, declaration: &Declaration<'_, '_>) -> Result<(MethodName, Loader)> {
        let objects = self.objects;
        let holder = objects.instance_class(declaration.pool.holder(objects)?)?;
        let class = Some(holder.pointer(objects.layout.class.name)?);
        let name = self.reference(Reference { class, member: declaration.name_and_type()? })?;
        let loader = loader(objects, holder)?;
        // Wrong flags would make every class a custom loader's, and every selection empty.
        ensure!(
            loader == Loader::Boot || !name.as_str().starts_with("java.lang."),
            "{name} has the {loader} loader"
        );
        Ok((name, loader))
    }

    pub fn reference(&mut self, reference: Reference) -> Result<MethodName> {
        let objects = self.objects;
        let name = cached(&mut self.methods, reference, || {
            let class = match reference.class {
                Some(symbol) => class_name(objects, &mut self.classes, symbol)?.as_str(),
                None => DYNAMIC_CLASS,
            };
            objects.budget.decode(class.len())?;
            let descriptor = objects.symbol(reference.member.descriptor)?;
            let name = MethodName::new(class, &objects.symbol(reference.member.name)?, &descriptor);
            ensure!(descriptor.starts_with('('), "{name} has no method's descriptor");
            Ok(name)
        })?;
        objects.budget.mention(name.as_str())?;
        Ok(name.clone())
    }

    pub fn selector(&mut self, member: NameAndType) -> Result<Selector> {
        let objects = self.objects;
        let build = || {
            Ok([objects.symbol(member.name)?, objects.symbol(member.descriptor)?].concat().into())
        };
        let selector = cached(&mut self.selectors, member, build)?;
        objects.budget.mention(selector)?;
        Ok(selector.clone())
    }
}

pub(super) fn loader(objects: &Objects<'_>, class: Object<'_>) -> Result<Loader> {
    match class.u16(objects.layout.class.misc_flags)? >> 7 & 0b111 {
        0b000 => Ok(Loader::Custom),
        0b001 => Ok(Loader::Boot),
        0b010 => Ok(Loader::Platform),
        0b100 => Ok(Loader::App),
        _ => Err(misfit!("{class} has two loaders")),
    }
}

fn class_name<'m>(
    objects: &Objects<'_>,
    classes: &'m mut HashMap<Address, ClassName>,
    symbol: Address,
) -> Result<&'m ClassName> {
    cached(classes, symbol, || Ok(ClassName::from_internal(&objects.symbol(symbol)?)))
}

fn cached<K: Eq + Hash, V>(
    map: &mut HashMap<K, V>,
    key: K,
    build: impl FnOnce() -> Result<V>,
) -> Result<&V> {
    Ok(match map.entry(key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(build()?),
    })
}
