//! Coverage as JSON. A part is null if no log shows it.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::coverage::Coverage;
use crate::coverage::cause::{Cause, Missed};

impl Serialize for Coverage<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn first<T>(list: &[T], rows: usize) -> &[T] {
            &list[..list.len().min(rows)]
        }
        let (loads, compiles, rows) =
            (self.loads.as_ref(), self.compiles.as_ref(), self.shown_rows);
        let missing_logs = self
            .missing_logs()
            .into_iter()
            .map(|(option, adds)| json!({"option": option, "would_add": adds}));
        let mut map = serializer.serialize_map(None)?;
        let samples = self.samples.as_ref();
        map.serialize_entry("own", &self.own)?;
        map.serialize_entry("samples", &samples)?;
        map.serialize_entry("classes", &loads.map(|it| json!({"loaded": it.loaded(), "from_cache": it.from_cache, "cacheable": it.cacheable()})))?;
        map.serialize_entry("methods", &compiles.map(|it| json!({"compiled": it.compiled(), "trained": it.trained, "trainable": it.trainable()})))?;
        map.serialize_entry(
            "c2",
            &compiles.map(|it| json!({"trained": it.c2.len(), "reached": it.reached_c2()})),
        )?;
        map.serialize_entry(
            "unused",
            &self.unused.as_ref().map(|it| json!({"classes": it.total, "bytes": it.bytes})),
        )?;
        map.serialize_entry("missing_logs", &Vec::from_iter(missing_logs))?;
        map.serialize_entry("dropped_lines", &self.dropped_lines)?;
        map.serialize_entry("profiles_off", &self.profiles_off)?;
        map.serialize_entry("own_callers", &samples.map(|it| first(&it.own_callers, rows)))?;
        map.serialize_entry("sampled_methods", &samples.map(|it| first(&it.methods, rows)))?;
        map.serialize_entry("sources", first(&self.by_source, rows))?;
        map.serialize_entry("packages", first(&self.by_package, rows))?;
        map.serialize_entry("missed_classes", &loads.map(|it| first(&it.missed, rows)))?;
        map.serialize_entry("untrained_methods", &compiles.map(|it| first(&it.untrained, rows)))?;
        map.serialize_entry(
            "unused_classes",
            &self.unused.as_ref().map(|it| first(&it.classes, rows)),
        )?;
        map.serialize_entry(
            "deoptimizations",
            &self.deoptimizations.as_ref().map(|it| first(it, rows)),
        )?;
        map.serialize_entry("c2_methods", &compiles.map(|it| first(&it.c2, rows)))?;
        map.end()
    }
}

impl Serialize for Missed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.compile {
            None => map.serialize_entry("class", self.name)?,
            Some((bytecode_size, level)) => {
                map.serialize_entry("method", self.name)?;
                map.serialize_entry("bytecode_size", &bytecode_size)?;
                map.serialize_entry("level", &level)?;
            }
        }
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("cause", self.cause.key())?;
        if let Cause::Skipped(reason) = self.cause {
            map.serialize_entry("reason", reason)?;
        }
        map.end()
    }
}
