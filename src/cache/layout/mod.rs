//! Where one build of the JVM keeps each field. The values are in `formats/layouts/`.

mod built_in;
mod field;
mod file;
mod tables;

pub(crate) use self::built_in::BuiltIn;
pub(crate) use self::field::Field;
pub use self::file::Layout;
pub(crate) use self::tables::{
    ArrayField, Body, Bytecodes, ContentsTable, Flag, HeaderTable, Heap, Klass, Profiles,
    RecordKind, ResolvedEntry, VtableKind, Vtables,
};
