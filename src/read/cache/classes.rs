//! The tables of every class in the file.

use super::declaration::{ACC_ABSTRACT, Declaration};
use super::error::{Result, ensure};
use super::layout::Field;
use super::memory::{Address, Object, Offset, WORD};
use super::names::{self, Names};
use super::objects::Objects;
use crate::model::training::{Class, ClassKind, DeclaredMethods, Loader};

pub(super) const ACC_INTERFACE: u16 = 0x0200;
const CLASS_OFFSET: Field = Field(0);

pub(super) fn at<'a>(objects: &Objects<'a>, class_info: Address) -> Result<Object<'a>> {
    let offset = objects.memory.object(class_info, "RunTimeClassInfo")?.u32(CLASS_OFFSET)?;
    objects.instance_class(objects.memory.resolve(Offset(offset.into())))
}

pub(super) fn declared_methods(
    objects: &Objects<'_>,
    class: Object<'_>,
) -> Result<DeclaredMethods> {
    let count = || {
        Ok((objects.array(class, objects.layout.class.methods, WORD, "array of methods")?.len()
            / WORD) as u32)
    };
    Ok(match names::loader(objects, class)? {
        Loader::App => DeclaredMethods { app: count()?, custom: 0 },
        Loader::Custom => DeclaredMethods { app: 0, custom: count()? },
        Loader::Boot | Loader::Platform => DeclaredMethods::default(),
    })
}

pub(super) fn read<'a>(names: &mut Names<'_, 'a>, class: Object<'a>) -> Result<Class> {
    let objects = names.objects;
    let layout = &objects.layout.class;
    // Many entries can lead to one class.
    objects.budget.decode(size_of::<Class>())?;

    let (mut methods, mut abstract_methods) = (Vec::new(), Vec::new());
    for address in objects.pointers(class, layout.methods, "array of methods")? {
        let method = Declaration::at(objects, address?)?;
        ensure!(
            method.pool.holder(objects)? == class.address,
            "{class} lists a method of another class"
        );
        let list = if method.is_abstract()? { &mut abstract_methods } else { &mut methods };
        list.push(names.selector(method.name_and_type()?)?);
    }
    methods.sort_unstable();
    abstract_methods.sort_unstable();

    let mut name_at = |address| names.class(objects.instance_class(address)?);
    let interfaces = objects.pointers(class, layout.local_interfaces, "array of interfaces")?;
    Ok(Class {
        class: name_at(class.address)?,
        loader: names::loader(objects, class)?,
        kind: match class.u16(layout.access_flags)? {
            flags if flags & ACC_INTERFACE != 0 => ClassKind::Interface,
            flags if flags & ACC_ABSTRACT != 0 => ClassKind::Abstract,
            _ => ClassKind::Concrete,
        },
        extends: class.nullable(layout.super_klass)?.map(&mut name_at).transpose()?,
        implements: interfaces.map(|address| name_at(address?)).collect::<Result<_>>()?,
        methods,
        abstract_methods,
    })
}
