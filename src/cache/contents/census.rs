//! Every class of a file, hidden ones included, with its loader and its source.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use crate::cache::class::{Declaration, Names, loader_of, symbol_text};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{ContentsTable, Field};
use crate::cache::raw::{Address, Object, Objects};
use crate::cache::requirements::StoredPaths;
use crate::cache::training::method_record;
use crate::training::{ClassName, Loader, SourceKind, is_hidden};

const PACKAGE_NAME: Field = Field(0);
const NO_PATH_INDEX: u16 = u16::MAX;

pub(crate) struct Census<'a> {
    pub keys: ContentsTable,
    pub paths: StoredPaths<'a>,
    pub classes: Vec<Class<'a>>,
}

pub(crate) struct Class<'a> {
    pub object: Object<'a>,
    pub name: ClassName,
    pub loader: Loader,
    pub kind: SourceKind,
    pub source: Option<Arc<str>>,
    pub trained_methods: u32,
}

impl<'a> Census<'a> {
    pub fn take(
        objects: &Objects<'a>,
        keys: &ContentsTable,
        paths: StoredPaths<'a>,
    ) -> Decoded<Self> {
        let (found, vtables) = (objects.scan(), &objects.layout.vtables);
        // Any zero could pass for the index of the runtime image, but only this field is -1 in array classes.
        for address in found.of(&vtables.array_klasses) {
            let class = objects.instance_or_array_class(address)?;
            ensure!(class.u16(keys.class.path_index)? == NO_PATH_INDEX, ArrayFromJar(class.id()));
        }
        let entries: Vec<_> =
            paths.entries().map(|(kind, path, _)| (kind, Some(Arc::from(path)))).collect();
        let (mut names, mut modules) = (Names::new(objects, false), Modules::default());
        let mut classes = Vec::new();
        for address in found.of(&vtables.instance_klasses) {
            let object = objects.instance_class(address)?;
            let (name, loader) = (names.class(object)?, loader_of(objects, object)?);
            let (kind, source) = match object.u16(keys.class.path_index)? {
                _ if loader == Loader::Custom => (SourceKind::CustomLoaders, None),
                0 => (SourceKind::Runtime, modules.of(objects, keys, object)?),
                NO_PATH_INDEX if is_hidden(name.as_str()) => (SourceKind::Runtime, None),
                index => entries
                    .get(usize::from(index) - 1)
                    .cloned()
                    .ok_or_else(|| misfit!(NoSource(name.to_string())))?,
            };
            classes.push(Class { object, name, loader, kind, source, trained_methods: 0 });
        }
        let root = classes.iter().find(|class| class.name.as_str() == "java.lang.Object");
        ensure!(
            root.is_some_and(
                |root| modules.0.is_empty() || root.source.as_deref() == Some("java.base")
            ),
            ObjectOutsideBase
        );
        count_trained_methods(objects, &mut classes)?;
        Ok(Self { keys: keys.clone(), paths, classes })
    }

    pub fn boot_path_classes(&self) -> BTreeSet<ClassName> {
        let appended = self.classes.iter().filter(|class| class.kind == SourceKind::BootClassPath);
        appended.map(|class| class.name.clone()).collect()
    }
}

/// The name of each package's module, by the package's address.
#[derive(Default)]
struct Modules(HashMap<Address, Option<Arc<str>>>);

impl Modules {
    /// A class has a package only if the file holds the module graph.
    fn of(
        &mut self,
        objects: &Objects<'_>,
        keys: &ContentsTable,
        class: Object<'_>,
    ) -> Decoded<Option<Arc<str>>> {
        let Some(address) = class.nullable(keys.class.package)? else { return Ok(None) };
        if let Some(known) = self.0.get(&address) {
            return Ok(known.clone());
        }
        let package = objects.memory.object(address, "PackageEntry")?;
        let class_name = objects.symbol(class.pointer(objects.layout.class.name)?)?;
        ensure!(
            class_name.starts_with(objects.symbol(package.pointer(PACKAGE_NAME)?)?),
            OtherPackage(class.id(), package.id())
        );
        let module = objects.memory.object(package.pointer(keys.fields.module)?, "ModuleEntry")?;
        let name = module
            .nullable(keys.fields.module_name)?
            .map(|name| symbol_text(objects.symbol(name)?));
        let name = name.transpose()?.map(Arc::from);
        self.0.insert(address, name.clone());
        Ok(name)
    }
}

fn count_trained_methods(objects: &Objects<'_>, classes: &mut [Class<'_>]) -> Decoded<()> {
    let mut by_address: HashMap<_, _> =
        classes.iter_mut().map(|class| (class.object.address, class)).collect();
    for address in objects.stream.training.values(&objects.memory)? {
        if let Some(record) = method_record(objects, address)? {
            let method =
                Declaration::at(objects, record.pointer(objects.layout.method_record.holder)?)?;
            let class = by_address.get_mut(&method.pool.holder(objects)?);
            class.ok_or_else(|| misfit!(NoHolder(record.id())))?.trained_methods += 1;
        }
    }
    Ok(())
}
