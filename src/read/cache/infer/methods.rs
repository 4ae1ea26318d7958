//! The fields of Method, ConstMethod and ConstantPool.

use super::evidence::Evidence;
use super::probe::*;
use crate::read::cache::declaration::{ACC_ABSTRACT, ACC_NATIVE, Declaration};
use crate::read::cache::error::Result;
use crate::read::cache::layout::Field;
use crate::read::cache::lines::LineTable;
use crate::read::cache::memory::{Object, WORD};
use crate::read::cache::pool::UTF8;

const OBJECT: &str = "java/lang/Object";
const OBJECTS: &str = "java/util/Objects";
const INVOKERS: &str = "java/lang/invoke/Invokers";
/// HotSpot's own tags end there.
const LAST_POOL_TAG: u8 = 110;

/// From a Method to its name.
pub(super) const NAMES: &[Probe] = &[
    // An object without a vtable, which points at a constant pool.
    probe!(
        "Method.const_method",
        method.const_method,
        Need::Essential,
        |e| in_method(e, WORD),
        |e, at| {
            for_some(e.layout.const_method.constants, in_const_method(e, WORD), |constants| {
                all(e.methods(), |method| {
                    let object = e.objects.memory.object(method.pointer(at)?, "ConstMethod")?;
                    e.objects.constant_pool(object.pointer(constants)?)?;
                    Ok(e.objects.kind_at(object.address).is_none())
                })
            })
        }
    ),
    probe!(
        "ConstMethod.constants",
        const_method.constants,
        Need::Essential,
        |e| in_const_method(e, WORD),
        |e, at| {
            all(e.const_methods(), |it| e.objects.constant_pool(it.pointer(at)?).map(|_| true))
        }
    ),
    probe!("ConstantPool.pool_holder", pool.pool_holder, Need::Essential, in_pool, |e, at| {
        all(e.pools(), |it| e.objects.instance_class(it.pointer(at)?).map(|_| true))
    }),
    // An array of bytes that starts with the unused entry, and then holds tags, some of text.
    probe!("ConstantPool.tags", pool.tags, Need::Essential, in_pool, |e, at| {
        all(e.pools(), |pool| {
            let tags = e.objects.array(pool, at, 1, "tag array")?;
            Ok(tags.len() <= usize::from(u16::MAX)
                && tags.first() == Some(&0)
                && tags.get(1) != Some(&0)
                && tags.iter().take(64).all(|&tag| tag <= LAST_POOL_TAG)
                && tags.contains(&UTF8[0]))
        })
    }),
    probe!(
        "ConstMethod.signature_index",
        const_method.signature_index,
        Need::Essential,
        |e| in_const_method(e, 2),
        |e, at| {
            all(e.declarations(), |it| {
                Ok(e.objects.symbol(it.pool.symbol(it.constant.u16(at)?)?)?.starts_with(b"("))
            })
        }
    ),
    // Every one is a name, and one is a constructor's.
    probe!(
        "ConstMethod.name_index",
        const_method.name_index,
        Need::Essential,
        |e| in_const_method(e, 2),
        |e, at| {
            let names = || {
                e.declarations().map(|it| e.objects.symbol(it.pool.symbol(it.constant.u16(at)?)?))
            };
            all(names(), |name| Ok(!name?.iter().any(|byte| b".;[/".contains(byte))))
                && any(names(), |name| Ok(name? == b"<init>"))
                && at != e.layout.const_method.signature_index
        }
    ),
];

/// By methods whose values every JDK knows.
pub(super) const DECLARATIONS: &[Probe] = &[
    probe!(
        "ConstMethod.code_size",
        const_method.code_size,
        Need::Essential,
        |e| in_const_method(e, 2),
        |e, at| {
            let sizes = [
                ("<init>", 1..2),
                ("hashCode", 0..1),
                ("getClass", 0..1),
                ("equals", 8..16),
                ("toString", 24..64),
            ];
            all(sizes, |(name, size)| Ok(size.contains(&e.method(OBJECT, name)?.constant.u16(at)?)))
        }
    ),
    // In words. It has room for the code, and little more for a method without any.
    probe!(
        "ConstMethod.const_method_size",
        const_method.const_method_size,
        Need::Essential,
        |e| in_const_method(e, 4),
        |e, at| {
            let spare = |it: Object<'_>| -> Result<_> {
                let needed = e.objects.stream.const_method_size
                    + usize::from(it.u16(e.layout.const_method.code_size)?);
                Ok((it.u32(at)? as usize * WORD).checked_sub(needed))
            };
            all(e.const_methods(), |it| Ok(spare(it)?.is_some_and(|bytes| bytes < 1 << 20)))
                && all(["hashCode", "getClass", "<init>"], |it| {
                    Ok(spare(e.method(OBJECT, it)?.constant)?.is_some_and(|bytes| bytes <= 64))
                })
        }
    ),
    // Public or protected, final, native. And exactly the native and abstract methods have no code.
    probe!(
        "Method.access_flags",
        method.access_flags,
        Need::Essential,
        |e| in_method(e, 2),
        |e, at| {
            let known =
                [("toString", 0x001), ("hashCode", 0x101), ("clone", 0x104), ("getClass", 0x111)];
            all(known, |(name, flags)| Ok(e.method(OBJECT, name)?.method.u16(at)? & 0xfff == flags))
                && all(e.declarations(), |it| {
                    Ok((it.method.u16(at)? & (ACC_NATIVE | ACC_ABSTRACT) != 0)
                        == (it.code()?.size() == 0))
                })
        }
    ),
    // Three intrinsics have three numbers, and other methods have none.
    probe!(
        "Method.intrinsic_id",
        method.intrinsic_id,
        INLINING_FLAGS,
        |e| in_method(e, 2),
        |e, at| {
            let id = |class, name| e.method(class, name)?.method.u16(at);
            let ids = ["hashCode", "getClass", "clone"].map(|name| id(OBJECT, name).unwrap_or(0));
            let others = [(OBJECT, "toString"), (OBJECT, "equals"), (OBJECTS, "isNull")];
            !ids.contains(&0)
                && ids[0] != ids[1]
                && ids[1] != ids[2]
                && all(others, |(class, name)| Ok(id(class, name)? == 0))
        }
    ),
    probe!("Method.flags", method.flags, INLINING_FLAGS, |e| in_method(e, 4), |e, at| {
        for_some(e.layout.bits.force_inline, steps(1, 32), |bit| marks_only(e, at, bit, FORCED))
    }),
    probe!("bits.force_inline", bits.force_inline, INLINING_FLAGS, |_| steps(1, 32), |e, bit| {
        marks_only(e, e.layout.method.flags, bit, FORCED)
    }),
    probe!("bits.dont_inline", bits.dont_inline, INLINING_FLAGS, |_| steps(1, 32), |e, bit| {
        marks_only(e, e.layout.method.flags, bit, NEVER_INLINED)
    }),
    probe!(
        "ConstMethod.flags",
        const_method.flags,
        PROFILES,
        |e| in_const_method(e, 4),
        |e, at| {
            for_some(e.layout.bits.has_line_numbers, steps(1, 32), |bit| {
                marks_line_tables(e, at, bit)
            })
        }
    )
    .needed_if(has_line_tables),
    // The bit for local variables comes after it, and in a short run marks the same methods.
    probe!("bits.has_line_numbers", bits.has_line_numbers, PROFILES, |_| steps(1, 32), |e, bit| {
        let marks = |bit| marks_line_tables(e, e.layout.const_method.flags, bit);
        marks(bit) && !(0..bit.0).any(|lower| marks(Field(lower)))
    })
    .needed_if(has_line_tables),
];

type Known = (&'static str, &'static str);

const FORCED: &[Known] =
    &[(OBJECTS, "checkIndex"), (INVOKERS, "checkCustomized"), (INVOKERS, "checkExactType")];
const NEVER_INLINED: &[Known] = &[(INVOKERS, "maybeCustomize")];
const UNMARKED: &[Known] = &[
    (OBJECT, "<init>"),
    (OBJECT, "hashCode"),
    (OBJECT, "toString"),
    (OBJECTS, "isNull"),
    (OBJECTS, "hash"),
    (INVOKERS, "toString"),
];

/// Whether a bit is set for these well-known methods, and for none of the others.
fn marks_only(e: &Evidence<'_, '_>, flags: Field, bit: Field, marked: &[Known]) -> bool {
    all(FORCED.iter().chain(NEVER_INLINED).chain(UNMARKED), |known @ &(class, name)| {
        Ok(bit.is_set_in(e.method(class, name)?.method.u32(flags)?) == marked.contains(known))
    })
}

/// Whether a bit is set just where a table of lines follows the code. Other tables can look like one.
fn marks_line_tables(e: &Evidence<'_, '_>, flags: Field, bit: Field) -> bool {
    let is_marked =
        |it: &Declaration<'_, '_>| it.constant.u32(flags).is_ok_and(|flags| bit.is_set_in(flags));
    let with_tables = || e.declarations().filter(has_line_table);
    // Nearly every wrong bit fails on a few methods, which saves a pass over all of them.
    at_least(50, with_tables().take(16), |it| Ok(is_marked(&it)))
        && all(["hashCode", "getClass", "clone"], |name| Ok(!is_marked(&e.method(OBJECT, name)?)))
        && all(e.declarations().filter(is_marked), |it| Ok(has_line_table(&it)))
        && at_least(90, with_tables(), |it| Ok(is_marked(&it)))
}

fn has_line_table(method: &Declaration<'_, '_>) -> bool {
    method.body().is_ok_and(|(code, tables)| {
        LineTable::parse(tables).is_ok_and(|table| table.suits(code.len()))
    })
}

/// A runtime image can be stripped of them.
fn has_line_tables(e: &Evidence<'_, '_>) -> bool {
    e.declarations().any(|method| has_line_table(&method))
}

fn in_method(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    steps(step, e.objects.stream.method_size)
}

fn in_const_method(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    steps(step, e.objects.stream.const_method_size)
}

pub(super) fn in_pool(e: &Evidence<'_, '_>) -> Candidates {
    steps(WORD, e.objects.stream.constant_pool_size)
}
