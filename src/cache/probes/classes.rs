//! The invariants of InstanceKlass, and of the class path.

use super::evidence::{COMPARABLE, Evidence, INTEGER, NUMBER, OBJECT, STRING, for_some, steps};
use super::outcome::{Outcome, all, any, evidence_if};
use crate::cache::class::ACC_INTERFACE;
use crate::cache::error::Decoded;
use crate::cache::layout::Field;
use crate::cache::raw::{Object, WORD};
use crate::cache::requirements::StoredPaths;

/// A list of paths follows. The structs on the way there are carried over.
pub(super) fn leads_to_paths(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    StoredPaths::read(e.objects, e.header, at).is_ok().into()
}

/// A symbol, and for some classes one in `java/lang/`.
pub(super) fn leads_to_name(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.classes(), |&it| Ok(!e.name_of(it, at)?.contains(&0)))
        .and(|| any(e.classes(), |&it| Ok(e.name_of(it, at)?.starts_with(b"java/lang/"))))
}

/// An array that holds each trained method of the class.
pub(super) fn leads_to_methods(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.declarations(), |it| {
        let class = e.objects.instance_class(it.pool.holder(e.objects)?)?;
        let methods = e.objects.array(class, at, WORD, "array of methods")?.as_chunks().0;
        Ok(methods.iter().take(u16::MAX.into()).any(|word| *word == it.address().0.to_le_bytes()))
    })
}

pub(super) fn has_loader_bits(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    for_some(e.layout.bits.boot_loader, steps(1, 14), |boot| tells_loaders(e, at, boot))
}

/// Three bits in a row. A built-in loader's class has one of them, Object the first, and a custom
/// loader's class none.
pub(super) fn tells_loaders(e: &Evidence<'_, '_>, flags: Field, boot: Field) -> Outcome {
    let bits = |class: Object<'_>| -> Decoded<_> {
        Ok(class.u16(flags)?.checked_shr(boot.0.into()).unwrap_or(0) & 0b111)
    };
    // Any constant could pass for the boot loader's bit. So some class must be the application's,
    // or else the word must be seen to hold other flags, such as that of having instance fields.
    let marks_fields = |bit| {
        let has_fields = |name| [STRING, INTEGER].contains(&name);
        let known = [OBJECT, NUMBER, COMPARABLE, STRING, INTEGER];
        all(known, |name| Ok(Field(bit).is_set_in(e.class(name)?.u16(flags)?) == has_fields(name)))
            .holds()
    };
    let has_app_class = || any(e.classes(), |&it| Ok(bits(it)? == 0b100)).holds();
    let mut custom = e.classes_in(&e.sample.population.custom_classes);
    all([OBJECT], |it| Ok(bits(e.class(it)?)? == 0b001))
        .and(|| all(e.classes(), |&it| Ok(bits(it)?.is_power_of_two())))
        .and(|| e.is_number(e.classes().iter().copied(), flags))
        .and(|| !custom.any(|it| bits(it).is_ok_and(|bits| bits != 0)))
        .and(|| evidence_if(has_app_class() || (0..boot.0).any(marks_fields)))
}

/// Well-known classes are public, and final, abstract or an interface.
pub(super) fn is_access_flags(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let known = [(OBJECT, 0x001), (STRING, 0x011), (NUMBER, 0x401), (COMPARABLE, 0x601)];
    all(known, |(name, flags)| Ok(e.class(name)?.u16(at)? & 0x611 == flags))
}

pub(super) fn leads_to_superclass(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let known = [(STRING, OBJECT), (NUMBER, OBJECT), (INTEGER, NUMBER)];
    all(known, |(name, parent)| Ok(e.class(name)?.pointer(at)? == e.class(parent)?.address))
        .and(|| all([OBJECT], |root| Ok(e.class(root)?.nullable(at)?.is_none())))
}

/// Integer declares Comparable, and only inherits the one interface of Number.
pub(super) fn leads_to_own_interfaces(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let interfaces = |name| -> Decoded<Vec<_>> {
        e.objects.pointers(e.class(name)?, at, "array of interfaces")?.collect()
    };
    let flags = |address| e.objects.instance_class(address)?.u16(e.layout.class.access_flags);
    all([INTEGER], |integer| {
        let (own, inherited) = (interfaces(integer)?, interfaces(NUMBER)?);
        Ok(own.contains(&e.class(COMPARABLE)?.address)
            && matches!(inherited[..], [one] if !own.contains(&one))
            && all(own, |it| Ok(flags(it)? & ACC_INTERFACE != 0)).holds())
    })
}
