//! What class files became: classes, constant pools, methods and their bytecodes.

mod bytecode;
mod classes;
mod declaration;
mod lines;
mod names;
pub(crate) mod opcodes;
mod pool;

pub(crate) use self::bytecode::{Code, Instruction, Shape};
pub(crate) use self::classes::{
    ACC_INTERFACE, declared_methods, is_interface, listed_class, method_count, read_class,
};
pub(crate) use self::declaration::{ACC_ABSTRACT, ACC_NATIVE, Declaration};
pub(crate) use self::lines::LineTable;
pub(crate) use self::names::{Names, loader_of, symbol_text};
pub(crate) use self::pool::{INVOKE_DYNAMIC, METHOD_REFERENCE, Pool, UTF8};
