//! The header, the regions, and checked access to the objects in them.

mod budget;
mod header;
mod memory;
mod objects;
mod pointer_map;
mod stream;
mod table;
#[cfg(any(test, fuzzing))]
pub(crate) mod trace;

pub(crate) use self::header::{
    BITMAP_REGION, CODE_REGION, HEAP_REGION, Header, Prefix, Region, find_jvm, is_big_endian,
    is_jvm_ident_at, kind_of,
};
pub(crate) use self::memory::{Address, Memory, Object, Offset, WORD, non_null};
pub(crate) use self::objects::{ARRAY_LENGTH, Objects, SYMBOL_BODY, SYMBOL_LENGTH};
pub(crate) use self::stream::{END_OF_STREAM, END_OF_VTABLES, FIRST_VTABLE_WORD, tables_tag};
pub(crate) use self::table::{Index, Table};
