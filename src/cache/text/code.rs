//! What was found in the code region of JEP 544, for a user to send. It has numbers, and no name of the application's.

use crate::cache::code::{CodeRegion, Shape, read_methods};
use crate::cache::handle::Cache;
use crate::cache::model::file::LayoutFile;
use crate::error::Result;
use crate::output::{joined, listed, or_dash};
use crate::training::CodeLevel;

impl Cache {
    /// Its layout, as `aotscope layout` prints it.
    pub(crate) fn layout_file(&self) -> Result<LayoutFile> {
        let file = self.layout()?.to_file();
        let code_region = self.with_objects(|bytes, objects, header| {
            let Some(region) = CodeRegion::of(bytes, header) else { return Vec::new() };
            let mut lines = vec![format!("The code region of {}", header.jvm)];
            lines.extend(region.into_iter().flat_map(found_in));
            lines.push(match read_methods(bytes, objects, header) {
                Ok(methods) => {
                    let count = |level| methods.iter().filter(|it| it.code.level == level).count();
                    let counts = CodeLevel::ALL.map(|level| format!("{level} {}", count(level)));
                    format!(
                        "Each id leads to a method of its entry's name. Methods: {}",
                        joined(counts, ", ")
                    )
                }
                Err(why) => format!("Its compiled methods are unavailable: {why}"),
            });
            lines
        });
        // The objects of a dynamic archive, or of an old JDK's, cannot be read.
        Ok(LayoutFile { code_region: code_region.unwrap_or_default(), ..file })
    }
}

fn found_in(region: CodeRegion<'_>) -> Vec<String> {
    let head = format!("Its header starts with {}", joined(region.head(), " "));
    let Ok(Shape { arrays, kind, level, barriers, blobs, .. }) = Shape::find(region) else {
        return vec![head];
    };
    vec![
        head,
        format!(
            "Entries of {} bytes: {} for preloading at {}, and {} others at {}",
            arrays.others.stride,
            arrays.preload.count,
            arrays.preload.start,
            arrays.others.count,
            arrays.others.start
        ),
        format!(
            "Found in an entry: kind {kind}, barriers {}, id {}, offset {}, size {}, level {}",
            or_dash(barriers),
            arrays.id,
            arrays.offset,
            arrays.size,
            or_dash(level)
        ),
        format!(
            "Besides methods: {}",
            listed(blobs.map(|(kind, count)| format!("{count} {kind}")))
        ),
    ]
}
