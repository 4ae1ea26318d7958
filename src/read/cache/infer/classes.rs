//! The fields of InstanceKlass, and the class path.

use super::evidence::Evidence;
use super::probe::*;
use crate::read::cache::class_path;
use crate::read::cache::classes::ACC_INTERFACE;
use crate::read::cache::error::Result;
use crate::read::cache::layout::Field;
use crate::read::cache::memory::{Object, WORD};

const OBJECT: &str = "java/lang/Object";
const STRING: &str = "java/lang/String";
const NUMBER: &str = "java/lang/Number";
const INTEGER: &str = "java/lang/Integer";
const COMPARABLE: &str = "java/lang/Comparable";

pub(super) const PROBES: &[Probe] = &[
    // A symbol, and for many classes one in `java/lang/`.
    probe!("InstanceKlass.name", class.name, Need::Essential, |e| in_class(e, WORD), |e, at| {
        let name = |class: &Object<'_>| e.objects.symbol(class.pointer(at)?);
        all(e.classes(), |it| Ok(!name(it)?.contains(&0)))
            && any(e.classes(), |it| Ok(name(it)?.starts_with(b"java/lang/")))
    }),
    // An array that holds the method.
    probe!(
        "InstanceKlass.methods",
        class.methods,
        Need::Essential,
        |e| in_class(e, WORD),
        |e, at| {
            all(e.declarations(), |it| {
                let methods = e.objects.array(
                    e.objects.instance_class(it.pool.holder(e.objects)?)?,
                    at,
                    WORD,
                    "array of methods",
                )?;
                Ok(methods
                    .as_chunks()
                    .0
                    .iter()
                    .take(u16::MAX.into())
                    .any(|word| *word == it.address().0.to_le_bytes()))
            })
        }
    ),
    probe!(
        "InstanceKlass.misc_flags",
        class.misc_flags,
        Need::Essential,
        |e| in_class(e, 2),
        |e, at| {
            for_some(e.layout.bits.boot_loader, steps(1, 14), |boot| tells_loaders(e, at, boot))
        }
    ),
    probe!("bits.boot_loader", bits.boot_loader, Need::Essential, |_| steps(1, 14), |e, boot| {
        tells_loaders(e, e.layout.class.misc_flags, boot)
    }),
    probe!(
        "bits.platform_loader",
        bits.platform_loader,
        Need::Essential,
        |_| steps(1, 16),
        |e, bit| { bit == e.layout.bits.boot_loader.plus(1) }
    )
    .carried_over(),
    probe!("bits.app_loader", bits.app_loader, Need::Essential, |_| steps(1, 16), |e, bit| {
        bit == e.layout.bits.boot_loader.plus(2)
    })
    .carried_over(),
    // Public, and final, abstract or an interface.
    probe!(
        "InstanceKlass.access_flags",
        class.access_flags,
        CLASSES,
        |e| in_class(e, 2),
        |e, at| {
            let known = [(OBJECT, 0x001), (STRING, 0x011), (NUMBER, 0x401), (COMPARABLE, 0x601)];
            all(known, |(name, flags)| Ok(e.class(name)?.u16(at)? & 0x611 == flags))
        }
    ),
    probe!(
        "InstanceKlass.super_klass",
        class.super_klass,
        CLASSES,
        |e| in_class(e, WORD),
        |e, at| {
            let known = [
                (OBJECT, None),
                (STRING, Some(OBJECT)),
                (NUMBER, Some(OBJECT)),
                (INTEGER, Some(NUMBER)),
            ];
            all(known, |(name, parent)| {
                let parent = parent.map(|parent| e.class(parent)).transpose()?;
                Ok(e.class(name)?.nullable(at)? == parent.map(|it| it.address))
            })
        }
    ),
    // Integer declares Comparable, and only inherits the one interface of Number.
    probe!(
        "InstanceKlass.local_interfaces",
        class.local_interfaces,
        CLASSES,
        |e| in_class(e, WORD),
        |e, at| {
            let interfaces = |class| {
                e.objects.pointers(class, at, "array of interfaces")?.collect::<Result<Vec<_>>>()
            };
            let is_interface = |address| {
                Ok(e.objects.instance_class(address)?.u16(e.layout.class.access_flags)?
                    & ACC_INTERFACE
                    != 0)
            };
            let declares_its_own = || -> Result<bool> {
                let (own, inherited) =
                    (interfaces(e.class(INTEGER)?)?, interfaces(e.class(NUMBER)?)?);
                Ok(own.contains(&e.class(COMPARABLE)?.address)
                    && inherited.len() == 1
                    && !own.contains(&inherited[0])
                    && all(own, is_interface))
            };
            declares_its_own().unwrap_or(false)
        }
    ),
];

/// The header's offset that leads to a list of paths. The structs on the way are carried over.
pub(super) const CLASS_PATH: Probe = probe!(
    "FileMapHeader.class_location_config",
    header.class_location_config,
    Need::Nothing,
    |e| steps(4, e.header.size()),
    |e, at| class_path::Stored::read(e.objects, e.header, at).is_ok(),
);

/// Three bits in a row. A built-in loader's class has one of them, Object the first, and a custom
/// loader's class none.
fn tells_loaders(e: &Evidence<'_, '_>, flags: Field, boot: Field) -> bool {
    let bits = |class: Object<'_>| -> Result<_> {
        Ok(class.u16(flags)?.checked_shr(boot.0.into()).unwrap_or(0) & 0b111)
    };
    // Any constant could pass for the boot loader's bit. So some class must be the application's,
    // or else the word must be seen to hold other flags, such as that of having instance fields.
    let marks_fields = |bit| {
        let known = [
            (OBJECT, false),
            (NUMBER, false),
            (COMPARABLE, false),
            (STRING, true),
            (INTEGER, true),
        ];
        all(known, |(name, has_fields)| {
            Ok(Field(bit).is_set_in(e.class(name)?.u16(flags)?) == has_fields)
        })
    };
    e.class(OBJECT).and_then(bits).is_ok_and(|bits| bits == 0b001)
        && all(e.classes(), |&it| Ok(bits(it)?.is_power_of_two() && e.is_number(it, flags)?))
        && !any(e.custom_classes(), |it| Ok(bits(it)? != 0))
        && (any(e.classes(), |&it| Ok(bits(it)? == 0b100)) || (0..boot.0).any(marks_fields))
}

fn in_class(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    e.offsets_in(e.classes().iter().copied(), step)
}
