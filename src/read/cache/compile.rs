//! Decodes a CompileTrainingData.

use std::io::Cursor;

use binrw::BinRead;

use super::declaration::Declaration;
use super::error::{Result, ensure, misfit};
use super::layout::Field;
use super::memory::{Address, Object, WORD};
use super::names::{self, Names};
use super::objects::Objects;
use crate::model::training::{CompileId, Dependencies, InlineSize, Level, Loader};

#[derive(Clone, Copy)]
pub(super) struct CompileRecord<'a> {
    object: Object<'a>,
    pub id: CompileId,
}

impl<'a> CompileRecord<'a> {
    pub fn at(
        objects: &Objects<'a>,
        address: Address,
        method_record: Address,
        level: Level,
    ) -> Result<Self> {
        let layout = &objects.layout.compile_record;
        let object = objects.compile_record(address)?;
        ensure!(
            object.pointer(layout.method)? == method_record,
            "{object} belongs to another method"
        );
        ensure!(
            object.u16(layout.level)? == u16::from(level.number()),
            "{object} is not of tier {level}"
        );
        let id = object.u32(layout.compile_id)?;
        ensure!((1..=i32::MAX as u32).contains(&id), "{object} has the compile id {id}");

        // A build with one more field here has nulls where the arrays should be, which would
        // read as empty ones. Its count of dependencies then gives it away.
        let waiting = object.u32(layout.init_deps_left)?;
        let has_dependencies = object.nullable(layout.init_deps)?.is_some();
        ensure!(
            waiting == 0 || has_dependencies,
            "{object} waits for {waiting} classes and lists none"
        );
        Ok(Self { object, id: CompileId(id) })
    }
}

#[derive(BinRead)]
#[br(little)]
struct StoredSize {
    #[br(pad_after = 4)]
    size: u32,
    #[br(map = Address)]
    callee_record: Address,
}

impl StoredSize {
    const BYTES: usize = 3 * WORD;
}

pub(super) fn inline_sizes<'a>(
    names: &mut Names<'_, 'a>,
    compile: CompileRecord<'a>,
) -> Result<Vec<InlineSize>> {
    let objects = names.objects;
    let field = objects.layout.compile_record.inline_sizes;
    let entries =
        objects.array(compile.object, field, StoredSize::BYTES, "array of inline sizes")?;
    objects.budget.decode(entries.len())?;
    ensure!(
        !entries.is_empty() || !has_sizes_nearby(objects, compile.object, field),
        "{} keeps its inline sizes elsewhere",
        compile.object
    );

    let mut sizes = Vec::with_capacity(entries.len() / StoredSize::BYTES);
    for entry in entries.chunks_exact(StoredSize::BYTES) {
        let entry = StoredSize::read(&mut Cursor::new(entry))
            .ok()
            .filter(|entry| entry.size <= i32::MAX as u32);
        let entry =
            entry.ok_or_else(|| misfit!("{} has a negative inline size", compile.object))?;
        // The record is null for a compile that was still running when training ended.
        let holder = match entry.callee_record {
            Address(0) => None,
            record => {
                objects.method_record(record)?.nullable(objects.layout.method_record.holder)?
            }
        };
        let callee = holder.map(|holder| Ok(names.method(&Declaration::at(objects, holder)?)?.0));
        sizes.push(InlineSize { callee: callee.transpose()?, size: entry.size });
    }
    Ok(sizes)
}

/// A wrong offset can land on a field that is always null, and make every array look empty.
fn has_sizes_nearby(objects: &Objects<'_>, compile: Object<'_>, field: Field) -> bool {
    let holds_sizes = |field| {
        let entries = objects.array(compile, field, StoredSize::BYTES, "array of inline sizes");
        let first =
            entries.ok().and_then(|entries| StoredSize::read(&mut Cursor::new(entries)).ok());
        first.is_some_and(|entry| {
            entry.size < 1 << 24 && objects.method_record(entry.callee_record).is_ok()
        })
    };
    let nearby = field.0.saturating_sub(3 * WORD as u16)..=field.0.saturating_add(WORD as u16);
    nearby.step_by(WORD).map(Field).any(holds_sizes)
}

pub(super) fn dependencies<'a>(
    names: &mut Names<'_, 'a>,
    compile: CompileRecord<'a>,
) -> Result<Dependencies> {
    let objects = names.objects;
    let mut dependencies = Dependencies::new();
    for record in objects.pointers(
        compile.object,
        objects.layout.compile_record.init_deps,
        "array of dependencies",
    )? {
        // A class that was left out of the cache never blocks.
        let Some(holder) =
            objects.class_record(record?)?.nullable(objects.layout.class_record.holder)?
        else {
            continue;
        };
        let class = objects.instance_class(holder)?;
        // Nor does a custom loader's: the configuration still lists it, but the cache will not.
        match names::loader(objects, class)? {
            Loader::Custom => {}
            loader => dependencies.entry(loader).or_default().push(names.class(class)?),
        }
    }
    dependencies.values_mut().for_each(|classes| classes.sort_unstable());
    Ok(dependencies)
}
