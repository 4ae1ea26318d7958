//! The class path and module path that production must repeat.

use super::error::Result;
use super::header::Header;
use super::memory::Offset;
use super::objects::Objects;
use crate::model::file::ClassPaths;

pub(super) fn read(objects: &Objects<'_>, header: &Header) -> Result<ClassPaths> {
    let (memory, layout) = (&objects.memory, objects.layout);
    let offset = Offset(header.number(layout.header.class_location_config, 4)?);
    let config = memory.object(memory.resolve(offset), "AOTClassLocationConfig")?;
    let boot_end = config.u32(layout.class_path.boot_classpath_end)?;
    let app_end = config.u32(layout.class_path.app_classpath_end)?;

    let mut paths = ClassPaths::default();
    let locations =
        objects.pointers(config, layout.class_path.class_locations, "array of class locations")?;
    // The first location is the JDK's own image, and has no path.
    for (index, address) in (0..).zip(locations).skip(1) {
        let location = memory.object(address?, "AOTClassLocation")?;
        let length = location.u32(layout.class_location.path_length)? as usize;
        let path = location.bytes(layout.class_location.size.into(), length)?;
        objects.budget.decode(length)?;
        let list = if index < boot_end {
            &mut paths.boot_class_path
        } else if index < app_end {
            &mut paths.class_path
        } else {
            &mut paths.module_path
        };
        list.push(String::from_utf8_lossy(path).into_owned());
    }
    Ok(paths)
}
