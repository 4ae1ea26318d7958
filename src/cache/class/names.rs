//! Builds each name once, however many records mention it.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;

use super::declaration::Declaration;
use super::pool::{NameAndType, Reference};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::raw::{Address, Object, Objects};
use crate::training::{ClassName, Loader, MethodName, Selector};

const DYNAMIC_CLASS: &[u8] = b"<dynamic>";

pub(crate) struct Names<'o, 'a> {
    pub objects: &'o Objects<'a>,
    classes: HashMap<Address, ClassName>,
    methods: Option<HashMap<Reference, MethodName>>,
    selectors: HashMap<NameAndType, Selector>,
    scratch: Vec<u8>,
}

impl<'o, 'a> Names<'o, 'a> {
    /// Without sections each method is named once, and remembering the name would be wasted work.
    pub fn new(objects: &'o Objects<'a>, methods_recur: bool) -> Self {
        Self {
            objects,
            classes: HashMap::default(),
            methods: methods_recur.then(HashMap::default),
            selectors: HashMap::default(),
            scratch: Vec::new(),
        }
    }

    pub fn class(&mut self, class: Object<'_>) -> Decoded<ClassName> {
        let symbol = class.pointer(self.objects.layout.class.name)?;
        let name = cached(&mut self.classes, symbol, || {
            let name: Vec<_> = dotted(self.objects.symbol(symbol)?).collect();
            Ok(ClassName::spelled(&with_hidden_slash(symbol_text(&name)?)))
        })?;
        self.objects.budget.mention(name.as_str())?;
        Ok(name.clone())
    }

    pub fn method(&mut self, declaration: &Declaration<'_>) -> Decoded<(MethodName, Loader)> {
        let objects = self.objects;
        let holder = objects.instance_class(declaration.pool.holder(objects)?)?;
        let class = Some(holder.pointer(objects.layout.class.name)?);
        let name =
            self.reference(Reference { class, member: declaration.name_and_type(objects)? })?;
        let loader = loader_of(objects, holder)?;
        // Wrong flags would make every class a custom loader's, and every selection empty.
        ensure!(
            loader == Loader::Boot || !name.as_str().starts_with("java.lang."),
            CoreOutsideBoot { method: name.to_string(), loader: loader.to_string() }
        );
        Ok((name, loader))
    }

    pub fn reference(&mut self, reference: Reference) -> Decoded<MethodName> {
        let objects = self.objects;
        let mut build = || {
            let class =
                reference.class.map_or(Ok(DYNAMIC_CLASS), |symbol| objects.symbol(symbol))?;
            self.scratch.clear();
            self.scratch.extend(dotted(class));
            self.scratch.extend_from_slice(b"::");
            push_selector(objects, &mut self.scratch, reference.member)?;
            Ok(MethodName::spelled(&symbol_text(&self.scratch)?))
        };
        let name = match &mut self.methods {
            Some(known) => cached(known, reference, build)?.clone(),
            None => build()?,
        };
        objects.budget.mention(name.as_str())?;
        Ok(name)
    }

    pub fn selector(&mut self, member: NameAndType) -> Decoded<Selector> {
        let selector = cached(&mut self.selectors, member, || {
            self.scratch.clear();
            push_selector(self.objects, &mut self.scratch, member)?;
            Ok(symbol_text(&self.scratch)?.into())
        })?;
        self.objects.budget.mention(selector)?;
        Ok(selector.clone())
    }
}

fn push_selector(objects: &Objects<'_>, name: &mut Vec<u8>, member: NameAndType) -> Decoded<()> {
    let descriptor = objects.symbol(member.descriptor)?;
    ensure!(descriptor.starts_with(b"("), NoDescriptor(member.descriptor.0));
    name.extend_from_slice(objects.symbol(member.name)?);
    name.extend_from_slice(descriptor);
    Ok(())
}

/// The file has `App$$Lambda+0x800000001`, which the JVM prints with a slash.
fn with_hidden_slash(class: Cow<'_, str>) -> Cow<'_, str> {
    match class.rsplit_once("+0x") {
        Some((name, number)) if number.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            format!("{name}/0x{number}").into()
        }
        _ => class,
    }
}

/// Decoded lossily, because Java allows lone surrogates.
pub(crate) fn symbol_text(name: &[u8]) -> Decoded<Cow<'_, str>> {
    ensure!(memchr::memchr(0, name).is_none(), ZeroInSymbol);
    Ok(simd_cesu8::mutf8::decode_lossy(name))
}

pub(crate) fn loader_of(objects: &Objects<'_>, class: Object<'_>) -> Decoded<Loader> {
    let (flags, bits) = (class.u16(objects.layout.class.misc_flags)?, &objects.layout.bits);
    match [bits.boot_loader, bits.platform_loader, bits.app_loader].map(|bit| bit.is_set_in(flags))
    {
        [false, false, false] => Ok(Loader::Custom),
        [true, false, false] => Ok(Loader::Boot),
        [false, true, false] => Ok(Loader::Platform),
        [false, false, true] => Ok(Loader::App),
        _ => Err(misfit!(TwoLoaders(class.id()))),
    }
}

fn dotted(internal_name: &[u8]) -> impl Iterator<Item = u8> {
    internal_name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte })
}

fn cached<K: Eq + Hash, V>(
    map: &mut HashMap<K, V>,
    key: K,
    build: impl FnOnce() -> Decoded<V>,
) -> Decoded<&V> {
    Ok(match map.entry(key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(build()?),
    })
}
