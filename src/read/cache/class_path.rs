//! The class path and module path that production must repeat.

use super::error::{Result, ensure, misfit};
use super::header::Header;
use super::layout::Field;
use super::memory::{Offset, WORD};
use super::objects::Objects;
use crate::model::file::ClassPaths;

/// `field` is where the header has their offset.
pub(super) fn read(objects: &Objects<'_>, header: &Header, field: Field) -> Result<ClassPaths> {
    let (memory, layout) = (&objects.memory, objects.layout);
    let offset = Offset(header.number(field, 4)?);
    let config = memory.object(memory.resolve(offset), "AOTClassLocationConfig")?;
    let boot_end = config.u32(layout.class_path.boot_classpath_end)?;
    let app_end = config.u32(layout.class_path.app_classpath_end)?;

    let mut paths = ClassPaths::default();
    let locations =
        objects.pointers(config, layout.class_path.class_locations, "array of class locations")?;
    let count = (objects
        .array(config, layout.class_path.class_locations, WORD, "array of class locations")?
        .len()
        / WORD) as u32;
    ensure!(
        (1..=app_end).contains(&boot_end) && app_end <= count,
        "{config} does not divide its {count} locations"
    );
    // The first location is the JDK's own image, and has no path.
    for (index, address) in (0..).zip(locations).skip(1) {
        let location = memory.object(address?, "AOTClassLocation")?;
        let length = location.u32(layout.class_location.path_length)? as usize;
        let path = location.bytes(layout.class_location.size.into(), length + 1)?;
        let path = path.strip_suffix(&[0]).filter(|path| !path.is_empty() && !path.contains(&0));
        let path = path.ok_or_else(|| misfit!("{location} holds no path of {length} bytes"))?;
        objects.budget.decode(length)?;
        let (group, list) = if index < boot_end {
            (1, &mut paths.boot_class_path)
        } else if index < app_end {
            (2, &mut paths.class_path)
        } else {
            (3, &mut paths.module_path)
        };
        if let Some(field) = layout.class_location.group {
            ensure!(
                location.u32(field)? == group,
                "{location} is on another path than {config} says"
            );
        }
        list.push(String::from_utf8_lossy(path).into_owned());
    }
    Ok(paths)
}
