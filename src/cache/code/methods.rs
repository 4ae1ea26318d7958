//! The compiled methods. Each entry's id must lead to a method that spells the entry's own name.

use std::ffi::CStr;

use foldhash::HashSet;

use super::region::CodeRegion;
use super::shape::{NAME_OFFSET, Shape};
use crate::cache::class::Declaration;
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::raw::{Address, CODE_REGION, Header, Objects, Offset};
use crate::files::side_by_side;
use crate::training::{CodeLevel, StoredCode};

/// The code of one method at one level.
pub(crate) struct CompiledMethod {
    pub method: Address,
    pub file_offset: u64,
    pub code: StoredCode,
}

/// In the file's order. Empty if the JDK has no precompiler. An error says why the region cannot be proved.
pub(crate) fn read_methods(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
) -> Decoded<Vec<CompiledMethod>> {
    let Some(region) = CodeRegion::of(file, header) else { return Ok(Vec::new()) };
    // No invariant would notice a level that damage has turned into another.
    let is_damaged = || !cfg!(fuzzing) && header.regions[CODE_REGION].is_damaged(file);
    let (methods, is_damaged) = side_by_side(|| decode(region?, &objects.clone()), is_damaged);
    ensure!(!is_damaged, CodeChecksum);
    methods
}

fn decode(region: CodeRegion<'_>, objects: &Objects<'_>) -> Decoded<Vec<CompiledMethod>> {
    let shape = Shape::find(region)?;
    let (arrays, mut seen) = (shape.arrays, HashSet::default());
    let mut claims = Vec::with_capacity(shape.methods.len());
    let read = |(index, &entry): (usize, &usize)| {
        let number = |at: usize| region.number(entry + at).unwrap_or(0);
        let (id, offset, size) = (number(arrays.id), number(arrays.offset), number(arrays.size));
        let method = objects.memory.resolve(Offset(id as u64));
        let name = region.bytes(offset, size).and_then(|data| data.get(NAME_OFFSET..));
        let name = name.and_then(|it| CStr::from_bytes_until_nul(it).ok()).unwrap_or_default();
        ensure!(region.number(offset) == Some(id), CodeOfOtherMethod(index));
        claims.push(Claim { method, name: name.to_bytes(), index });

        let is_preload = index < arrays.preload.count;
        let level = match is_preload {
            true => CodeLevel::PRELOAD,
            false => CodeLevel::try_from(shape.level.map_or(0, number) as i64)
                .map_err(|_| misfit!(NoValueFits("an entry's level")))?,
        };
        ensure!(seen.insert((method, level)), CodeTwice(index));
        let bits = shape.barriers.filter(|_| is_preload).and_then(|at| region.bytes(entry + at, 1));
        let code =
            StoredCode { level, bytes: size as u32, barriers: bits.map(|it| it[0] & 1 == 1) };
        Ok(CompiledMethod { method, file_offset: region.file_offset + offset as u64, code })
    };
    let methods = shape.methods.iter().enumerate().map(read).collect::<Decoded<_>>()?;

    // The proof mostly waits for memory. In this order, the methods of a class follow each other.
    claims.sort_unstable_by_key(|it| (it.method, it.index));
    claims.dedup_by_key(|it| (it.method, it.name));
    let (low, high) = claims.split_at(claims.len() / 2);
    let (one, other) = (objects.clone(), objects.clone());
    let (low, high) = side_by_side(move || prove(&one, low), move || prove(&other, high));
    low.and(high).map(|()| methods)
}

/// An entry says that it holds the code of this method, which has this name.
struct Claim<'a> {
    method: Address,
    name: &'a [u8],
    index: usize,
}

fn prove(objects: &Objects<'_>, claims: &[Claim<'_>]) -> Decoded<()> {
    for it in claims {
        ensure!(spells(objects, it.method, it.name).unwrap_or(false), CodeOfOtherMethod(it.index));
    }
    Ok(())
}

/// The entry has `java.lang.String.hashCode()I`.
fn spells(objects: &Objects<'_>, method: Address, name: &[u8]) -> Decoded<bool> {
    let method = Declaration::at(objects, method)?;
    let holder = objects.instance_class(method.pool.holder(objects)?)?;
    let class = objects.symbol(holder.pointer(objects.layout.class.name)?)?;
    let member = method.name_and_type(objects)?;
    let (own_name, descriptor) = (objects.symbol(member.name)?, objects.symbol(member.descriptor)?);
    let spelled_class = name
        .strip_suffix(descriptor)
        .and_then(|it| it.strip_suffix(own_name))
        .and_then(|it| it.strip_suffix(b"."));
    // The JVM prints the `+` before the number of a hidden class as a slash.
    let is_alike = |(stored, spelled): (&u8, &u8)| {
        stored == spelled || matches!((stored, spelled), (b'/', b'.') | (b'+', b'/'))
    };
    Ok(spelled_class
        .is_some_and(|it| it.len() == class.len() && class.iter().zip(it).all(is_alike)))
}
