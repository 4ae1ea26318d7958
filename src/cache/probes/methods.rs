//! The invariants of Method, ConstMethod and ConstantPool.

use super::candidates::in_const_method;
use super::evidence::{Evidence, INVOKERS, OBJECT, OBJECTS, STRING, for_some, steps};
use super::outcome::{Outcome, all, any, at_least};
use crate::cache::class::{ACC_ABSTRACT, ACC_NATIVE, Declaration, LineTable, UTF8};
use crate::cache::error::Decoded;
use crate::cache::layout::Field;
use crate::cache::raw::{Object, WORD};

/// HotSpot's own tags end there.
const LAST_POOL_TAG: u8 = 110;

/// A well-known class, and one of its methods.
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

/// An object without a vtable, which points at a constant pool.
pub(super) fn leads_to_const_method(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    for_some(e.layout.const_method.constants, in_const_method::<WORD>(e), |constants| {
        all(e.methods(), |method| {
            let object = e.objects.memory.object(method.pointer(at)?, "ConstMethod")?;
            e.objects.constant_pool(object.pointer(constants)?)?;
            Ok(e.objects.kind_at(object.address).is_none())
        })
    })
}

pub(super) fn leads_to_pool(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.methods(), |method| pool_of(e, method, at).map(|_| true))
}

pub(super) fn leads_to_class(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(pools(e), |it| e.objects.instance_class(it.pointer(at)?).map(|_| true))
}

/// An array of bytes that starts with the unused entry, and then holds tags, some of them of text.
pub(super) fn leads_to_tags(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(pools(e), |pool| {
        let tags = e.objects.array(pool, at, 1, "tag array")?;
        Ok(tags.len() <= usize::from(u16::MAX)
            && tags.first() == Some(&0)
            && tags.get(1) != Some(&0)
            && tags.iter().take(64).all(|&tag| tag <= LAST_POOL_TAG)
            && tags.contains(&UTF8[0]))
    })
}

fn pool_of<'a>(e: &Evidence<'_, 'a>, method: Object<'a>, at: Field) -> Decoded<Object<'a>> {
    let constant =
        e.objects.memory.object(method.pointer(e.layout.method.const_method)?, "ConstMethod")?;
    e.objects.constant_pool(constant.pointer(at)?)
}

/// As `Evidence::pools`, for the probes that come before a pool's tags are known.
fn pools<'a>(e: &Evidence<'_, 'a>) -> impl Iterator<Item = Object<'a>> {
    e.methods().flat_map(|method| pool_of(e, method, e.layout.const_method.constants))
}

pub(super) fn is_signature_index(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(symbols(e, at), |it| Ok(it?.starts_with(b"(")))
}

/// Every one is a method's name, and one is a constructor's.
pub(super) fn is_name_index(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(symbols(e, at), |name| Ok(!name?.iter().any(|byte| b".;[/".contains(byte))))
        .and(|| at != e.layout.const_method.signature_index)
        .and(|| any(symbols(e, at), |name| Ok(name? == b"<init>")))
}

/// The entry of its pool that each method's field indexes.
fn symbols<'a>(e: &Evidence<'_, 'a>, at: Field) -> impl Iterator<Item = Decoded<&'a [u8]>> {
    e.declarations().iter().map(move |it| e.objects.symbol(it.pool.symbol(it.constant.u16(at)?)?))
}

pub(super) fn is_code_size(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let sizes = [
        ("<init>", 1..2),
        ("hashCode", 0..1),
        ("getClass", 0..1),
        ("equals", 8..16),
        ("toString", 24..64),
    ];
    all(sizes, |(name, size)| Ok(size.contains(&e.method(OBJECT, name)?.constant.u16(at)?)))
}

/// The size leaves room for the code, and little more for a method without any.
pub(super) fn is_size_in_words(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let spares_at_most = |most: usize, it: Object<'_>| -> Decoded<_> {
        let code_size = usize::from(it.u16(e.layout.const_method.code_size)?);
        let spare = (it.u32(at)? as usize * WORD)
            .checked_sub(e.objects.stream.const_method_size + code_size);
        Ok(spare.is_some_and(|bytes| bytes <= most))
    };
    all(e.declarations(), |it| spares_at_most(1 << 20, it.constant)).and(|| {
        all(["hashCode", "getClass", "<init>"], |it| {
            spares_at_most(64, e.method(OBJECT, it)?.constant)
        })
    })
}

/// Well-known methods have their flags, and exactly the native and abstract methods have no code.
pub(super) fn is_access_flags(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let known = [("toString", 0x001), ("hashCode", 0x101), ("clone", 0x104), ("getClass", 0x111)];
    all(known, |(name, flags)| Ok(e.method(OBJECT, name)?.method.u16(at)? & 0xfff == flags)).and(
        || {
            all(e.declarations(), |it| {
                Ok((it.method.u16(at)? & (ACC_NATIVE | ACC_ABSTRACT) != 0)
                    == it.body(e.objects)?.0.is_empty())
            })
        },
    )
}

/// Three intrinsics have three numbers, and other methods have none.
pub(super) fn is_intrinsic_id(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let id = |class, name| e.method(class, name)?.method.u16(at);
    let ids = ["hashCode", "getClass", "clone"].map(|name| id(OBJECT, name).unwrap_or(0));
    let others = [(OBJECT, "toString"), (OBJECT, "equals"), (OBJECTS, "isNull")];
    all(others, |(class, name)| Ok(id(class, name)? == 0))
        .and(|| !ids.contains(&0) && ids[0] != ids[1] && ids[1] != ids[2])
}

pub(super) fn has_inlining_bits(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    for_some(e.layout.bits.force_inline, steps(1, 32), |bit| marks_only(e, at, bit, FORCED))
}

pub(super) fn is_force_inline_bit(e: &Evidence<'_, '_>, bit: Field) -> Outcome {
    marks_only(e, e.layout.method.flags, bit, FORCED)
}

pub(super) fn is_dont_inline_bit(e: &Evidence<'_, '_>, bit: Field) -> Outcome {
    marks_only(e, e.layout.method.flags, bit, NEVER_INLINED)
}

/// The bit is set for these well-known methods, and for none of the others.
fn marks_only(e: &Evidence<'_, '_>, flags: Field, bit: Field, marked: &[Known]) -> Outcome {
    all(FORCED.iter().chain(NEVER_INLINED).chain(UNMARKED), |known @ &(class, name)| {
        Ok(bit.is_set_in(e.method(class, name)?.method.u32(flags)?) == marked.contains(known))
    })
    .and(|| e.is_number(e.methods(), flags))
}

pub(super) fn has_line_table_bit(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    for_some(e.layout.bits.has_line_numbers, steps(1, 32), |bit| marks_line_tables(e, at, bit))
}

/// The bit for local variables comes after it, and in a short run marks the same methods.
pub(super) fn is_line_table_bit(e: &Evidence<'_, '_>, bit: Field) -> Outcome {
    let marks = |bit| marks_line_tables(e, e.layout.const_method.flags, bit);
    marks(bit).and(|| !(0..bit.0).any(|lower| marks(Field(lower)).holds()))
}

/// The bit is set just where a table of lines follows the code. Other tables can look like one.
fn marks_line_tables(e: &Evidence<'_, '_>, flags: Field, bit: Field) -> Outcome {
    let is_marked =
        |it: &&Declaration<'_>| it.constant.u32(flags).is_ok_and(|flags| bit.is_set_in(flags));
    let with_tables = || e.declarations().iter().filter(|it| has_line_table(e, it));
    // Nearly every wrong bit fails on a few methods, which saves a pass over all of them.
    at_least(50, with_tables().take(16), |it| Ok(is_marked(&it)))
        .and(|| {
            all(["hashCode", "getClass", "clone"], |name| Ok(!is_marked(&&e.method(OBJECT, name)?)))
        })
        .and(|| all(e.declarations().iter().filter(is_marked), |it| Ok(has_line_table(e, it))))
        .and(|| at_least(90, with_tables(), |it| Ok(is_marked(&it))))
        // Generated methods are so alike that a bit of their size can pass. Those of String differ.
        .and(|| {
            let methods = e.methods_of(STRING)?;
            let with_tables: Vec<_> = methods.iter().filter(|it| has_line_table(e, it)).collect();
            let is_stripped = 2 * with_tables.len() < methods.len();
            Ok(is_stripped || at_least(90, with_tables, |it| Ok(is_marked(&it))).holds())
        })
}

fn has_line_table(e: &Evidence<'_, '_>, method: &Declaration<'_>) -> bool {
    let body = method.body(e.objects);
    body.is_ok_and(|(code, tables)| LineTable::parse(tables).is_ok_and(|it| it.suits(code.len())))
}

/// A runtime image can be stripped of them.
pub(super) fn has_line_tables(e: &Evidence<'_, '_>) -> bool {
    e.declarations().iter().any(|method| has_line_table(e, method))
}
