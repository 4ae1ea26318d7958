//! The class path and module path that production must repeat.

use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{ContentsTable, Field};
use crate::cache::model::file::ClassPaths;
use crate::cache::raw::{Header, Object, Objects, Offset, WORD};
use crate::training::SourceKind;

/// The three paths of the training run. An entry is a path and the object that records it.
pub(crate) struct StoredPaths<'a> {
    pub config: Object<'a>,
    pub runtime_image: Object<'a>,
    pub boot_class_path: Vec<(String, Object<'a>)>,
    pub class_path: Vec<(String, Object<'a>)>,
    pub module_path: Vec<(String, Object<'a>)>,
}

impl<'a> StoredPaths<'a> {
    /// `field` is where the header has their offset.
    pub fn read(objects: &Objects<'a>, header: &Header, field: Field) -> Decoded<Self> {
        let (memory, layout) = (&objects.memory, &objects.layout);
        let offset = Offset(header.number(field, 4)?);
        let config = memory.object(memory.resolve(offset), "AOTClassLocationConfig")?;
        let boot_end = config.u32(layout.class_path.boot_classpath_end)?;
        let app_end = config.u32(layout.class_path.app_classpath_end)?;

        let (array, what) = (layout.class_path.class_locations, "array of class locations");
        let count = (objects.array(config, array, WORD, what)?.len() / WORD) as u32;
        ensure!(
            (1..=app_end).contains(&boot_end) && app_end <= count,
            BadPathEnds(config.id(), count)
        );
        let locations = objects.pointers(config, array, what)?;
        let mut locations = locations.map(|address| memory.object(address?, "AOTClassLocation"));
        // The first location is the JDK's own image, and has no path.
        let runtime_image =
            locations.next().ok_or_else(|| misfit!(BadPathEnds(config.id(), count)))??;
        let [mut boot_class_path, mut class_path, mut module_path] = [const { Vec::new() }; 3];
        for (index, location) in (1..).zip(locations) {
            let location = location?;
            let (group, list) = if index < boot_end {
                (1, &mut boot_class_path)
            } else if index < app_end {
                (2, &mut class_path)
            } else {
                (3, &mut module_path)
            };
            list.push((path_of(objects, location)?, location));
            if let Some(field) = layout.class_location.group {
                ensure!(location.u32(field)? == group, OnOtherPath(location.id(), config.id()));
            }
        }
        Ok(Self { config, runtime_image, boot_class_path, class_path, module_path })
    }

    /// Every entry but the runtime image, in the order in which classes number them from 1.
    pub fn entries(&self) -> impl Iterator<Item = (SourceKind, &str, Object<'a>)> {
        let paths = [
            (SourceKind::BootClassPath, &self.boot_class_path),
            (SourceKind::ClassPath, &self.class_path),
            (SourceKind::ModulePath, &self.module_path),
        ];
        paths.into_iter().flat_map(|(kind, list)| {
            list.iter().map(move |(path, location)| (kind, &**path, *location))
        })
    }

    pub fn into_paths(self) -> ClassPaths {
        let lists = [self.boot_class_path, self.class_path, self.module_path];
        ClassPaths::new(lists.map(|list| list.into_iter().map(|(path, _)| path).collect()))
    }
}

fn path_of(objects: &Objects<'_>, location: Object<'_>) -> Decoded<String> {
    let fields = &objects.layout.class_location;
    let length = location.u32(fields.path_length)? as usize;
    let path = location.bytes(fields.size.into(), length + 1)?;
    let path = path.strip_suffix(&[0]).filter(|path| !path.is_empty() && !path.contains(&0));
    let path = path.ok_or_else(|| misfit!(NoPath(location.id(), length)))?;
    objects.budget.decode(length)?;
    Ok(String::from_utf8_lossy(path).into_owned())
}

/// The manifest follows the path, and each ends with a zero.
pub(crate) fn manifest_of<'a>(
    objects: &Objects<'_>,
    keys: &ContentsTable,
    location: Object<'a>,
) -> Decoded<(&'a [u8], usize)> {
    let fields = &objects.layout.class_location;
    let start = usize::from(fields.size) + location.u32(fields.path_length)? as usize + 1;
    let length = location.u32(keys.fields.manifest_length)? as usize;
    objects.budget.decode(length)?;
    let (manifest, end) = location.bytes(start, length + 1)?.split_at(length);
    ensure!(end == [0] && !manifest.contains(&0), NoManifest(location.id(), length));
    Ok((manifest, start + length + 1))
}
