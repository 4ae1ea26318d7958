//! The tables of every class in the file.

use super::declaration::{ACC_ABSTRACT, Declaration};
use super::names::{Names, loader_of};
use crate::cache::error::{Decoded, ensure};
use crate::cache::layout::Field;
use crate::cache::raw::{Address, Object, Objects, Offset, WORD};
use crate::training::{Class, ClassKind, DeclaredMethods, Loader, MAX_COMPILED_BYTECODES};

pub(crate) const ACC_INTERFACE: u16 = 0x0200;
const CLASS_OFFSET: Field = Field(0);

pub(crate) fn listed_class<'a>(objects: &Objects<'a>, class_info: Address) -> Decoded<Object<'a>> {
    let offset = objects.memory.object(class_info, "RunTimeClassInfo")?.u32(CLASS_OFFSET)?;
    objects.instance_class(objects.memory.resolve(Offset(offset.into())))
}

pub(crate) fn method_count(objects: &Objects<'_>, class: Object<'_>) -> Decoded<u32> {
    let methods = objects.array(class, objects.layout.class.methods, WORD, "array of methods")?;
    Ok((methods.len() / WORD) as u32)
}

pub(crate) fn is_interface(objects: &Objects<'_>, class: Object<'_>) -> Decoded<bool> {
    Ok(class.u16(objects.layout.class.access_flags)? & ACC_INTERFACE != 0)
}

pub(crate) fn declared_methods(
    objects: &Objects<'_>,
    class: Object<'_>,
) -> Decoded<DeclaredMethods> {
    let count = || method_count(objects, class);
    Ok(match loader_of(objects, class)? {
        Loader::App => DeclaredMethods { app: count()?, custom: 0 },
        Loader::Custom => DeclaredMethods { app: 0, custom: count()? },
        Loader::Boot | Loader::Platform => DeclaredMethods::default(),
    })
}

pub(crate) fn read_class<'a>(names: &mut Names<'_, 'a>, class: Object<'a>) -> Decoded<Class> {
    let objects = names.objects;
    let layout = &objects.layout.class;
    // Many entries can lead to one class.
    objects.budget.decode(size_of::<Class>())?;

    let (mut methods, mut abstract_methods, mut huge_methods) =
        (Vec::new(), Vec::new(), Vec::new());
    for address in objects.pointers(class, layout.methods, "array of methods")? {
        let method = Declaration::at(objects, address?)?;
        ensure!(method.pool.holder(objects)? == class.address, ForeignMethod(class.id()));
        let list = if method.is_abstract(objects)? { &mut abstract_methods } else { &mut methods };
        let selector = names.selector(method.name_and_type(objects)?)?;
        if method.constant.u16(objects.layout.const_method.code_size)? > MAX_COMPILED_BYTECODES {
            huge_methods.push(selector.clone());
        }
        list.push(selector);
    }
    methods.sort_unstable();
    abstract_methods.sort_unstable();
    huge_methods.sort_unstable();

    let mut name_at = |address| names.class(objects.instance_class(address)?);
    let interfaces = objects.pointers(class, layout.local_interfaces, "array of interfaces")?;
    Ok(Class {
        class: name_at(class.address)?,
        loader: loader_of(objects, class)?,
        kind: match class.u16(layout.access_flags)? {
            flags if flags & ACC_INTERFACE != 0 => ClassKind::Interface,
            flags if flags & ACC_ABSTRACT != 0 => ClassKind::Abstract,
            _ => ClassKind::Concrete,
        },
        extends: class.nullable(layout.super_klass)?.map(&mut name_at).transpose()?,
        implements: interfaces.map(|address| name_at(address?)).collect::<Decoded<_>>()?,
        methods,
        abstract_methods,
        huge_methods,
    })
}
