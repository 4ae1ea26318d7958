//! Decodes a CompileTrainingData.

use crate::cache::class::{Declaration, Names, loader_of};
use crate::cache::error::{Decoded, ensure};
use crate::cache::raw::{Address, Object, Objects};
use crate::training::{CompileId, Dependencies, InlineSize, Level, Loader};

#[derive(Clone, Copy)]
pub(crate) struct CompileRecord<'a> {
    object: Object<'a>,
    pub id: CompileId,
}

impl<'a> CompileRecord<'a> {
    pub fn at(
        objects: &Objects<'a>,
        address: Address,
        method_record: Address,
        level: Level,
    ) -> Decoded<Self> {
        let layout = &objects.layout.compile_record;
        let object = objects.compile_record(address)?;
        ensure!(object.pointer(layout.method)? == method_record, OfOtherMethod(object.id()));
        ensure!(
            object.u16(layout.level)? == u16::from(level.number()),
            OtherTier(object.id(), level.number())
        );
        let id = object.u32(layout.compile_id)?;
        ensure!((1..=i32::MAX as u32).contains(&id), BadCompileId(object.id(), id));

        Ok(Self { object, id: CompileId(id) })
    }

    pub fn inline_size_entries(
        &self,
        objects: &Objects<'a>,
    ) -> Decoded<impl ExactSizeIterator<Item = Object<'a>> + use<'a>> {
        let layout = &objects.layout;
        let (field, size) = (layout.compile_record.inline_sizes, layout.size_entry.size);
        objects.entries(self.object, field, size, "array of inline sizes")
    }
}

pub(crate) fn inline_sizes<'a>(
    names: &mut Names<'_, 'a>,
    compile: CompileRecord<'a>,
) -> Decoded<Vec<InlineSize>> {
    let objects = names.objects;
    let (entries, shape) = (compile.inline_size_entries(objects)?, &objects.layout.size_entry);

    let mut sizes = Vec::with_capacity(entries.len());
    for entry in entries {
        let size = entry.u32(shape.value)?;
        ensure!(size <= i32::MAX as u32, NegativeSize(compile.object.id()));
        // The record is null for a compile that was still running when training ended.
        let record = entry
            .nullable(shape.callee)?
            .map(|record| objects.method_record(record))
            .transpose()?;
        let holder = record
            .map_or(Ok(None), |record| record.nullable(objects.layout.method_record.holder))?;
        let callee =
            holder.map(|holder| Decoded::Ok(names.method(&Declaration::at(objects, holder)?)?.0));
        sizes.push(InlineSize { callee: callee.transpose()?, size });
    }
    Ok(sizes)
}

pub(crate) fn dependencies<'a>(
    names: &mut Names<'_, 'a>,
    compile: CompileRecord<'a>,
) -> Decoded<Dependencies> {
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
        match loader_of(objects, class)? {
            Loader::Custom => {}
            loader => dependencies.entry(loader).or_default().push(names.class(class)?),
        }
    }
    dependencies.values_mut().for_each(|classes| classes.sort_unstable());
    Ok(dependencies)
}
