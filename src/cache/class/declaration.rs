//! A Method and its ConstMethod: what the class file said about a method.

use super::bytecode::Code;
use super::lines::LineTable;
use super::pool::{NameAndType, Pool};
use crate::cache::error::{Decoded, ensure};
use crate::cache::raw::{Address, Object, Objects, WORD};
use crate::training::{MethodName, Traits};

pub(crate) const ACC_STATIC: u16 = 0x0008;
pub(crate) const ACC_NATIVE: u16 = 0x0100;
pub(crate) const ACC_ABSTRACT: u16 = 0x0400;

#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    pub method: Object<'a>,
    pub constant: Object<'a>,
    pub pool: Pool<'a>,
}

impl<'a> Declaration<'a> {
    pub fn at(objects: &Objects<'a>, address: Address) -> Decoded<Self> {
        let layout = &objects.layout;
        let method = objects.method(address)?;
        let constant =
            objects.memory.object(method.pointer(layout.method.const_method)?, "ConstMethod")?;
        let pool = Pool::at(objects, constant.pointer(layout.const_method.constants)?)?;
        Ok(Self { method, constant, pool })
    }

    pub fn address(&self) -> Address {
        self.method.address
    }

    pub fn name_and_type(&self, objects: &Objects<'_>) -> Decoded<NameAndType> {
        let layout = &objects.layout.const_method;
        self.pool.name_and_type((
            self.constant.u16(layout.name_index)?,
            self.constant.u16(layout.signature_index)?,
        ))
    }

    pub fn is_abstract(&self, objects: &Objects<'_>) -> Decoded<bool> {
        Ok(self.method.u16(objects.layout.method.access_flags)? & ACC_ABSTRACT != 0)
    }

    pub fn traits(
        &self,
        objects: &Objects<'_>,
        code: &Code<'_>,
        name: &MethodName,
    ) -> Decoded<Traits> {
        let layout = &objects.layout.method;
        let bits = &objects.layout.bits;
        // What the layout leaves open is reported as unavailable.
        let flags = if layout.flags.is_open() { 0 } else { self.method.u32(layout.flags)? };
        let access = self.method.u16(layout.access_flags)?;
        let (is_native, is_abstract) = (access & ACC_NATIVE != 0, access & ACC_ABSTRACT != 0);
        ensure!(
            (is_native || is_abstract) == (code.size() == 0),
            FlagsAgainstCode(self.method.id(), code.size())
        );
        Ok(Traits {
            is_native,
            is_abstract,
            force_inline: bits.force_inline.is_set_in(flags),
            dont_inline: bits.dont_inline.is_set_in(flags),
            is_intrinsic: !layout.intrinsic_id.is_open()
                && self.method.u16(layout.intrinsic_id)? != 0,
            is_trivial: code.has_known_opcodes() && code.is_trivial(access & ACC_STATIC != 0, name),
        })
    }

    /// The bytecodes, and the tables that follow them.
    pub fn body(&self, objects: &Objects<'_>) -> Decoded<(&'a [u8], &'a [u8])> {
        let layout = &objects.layout.const_method;
        let start = objects.stream.const_method_size;
        let whole = (self.constant.u32(layout.const_method_size)? as usize).saturating_mul(WORD);
        let code_size = self.constant.u16(layout.code_size)?.into();
        ensure!(start + code_size <= whole, NoRoomForCode(self.constant.id(), code_size));
        Ok(self.constant.bytes(start, whole - start)?.split_at(code_size))
    }

    pub fn code<'o>(&self, objects: &'o Objects<'a>) -> Decoded<Code<'o>> {
        Ok(Code::new(self.body(objects)?.0, &objects.layout.bytecodes))
    }

    pub fn line_table(&self, objects: &Objects<'_>) -> Decoded<LineTable> {
        let layout = &objects.layout;
        let flags = layout.const_method.flags;
        if flags.is_open() || !layout.bits.has_line_numbers.is_set_in(self.constant.u32(flags)?) {
            return Ok(LineTable::default());
        }
        let (_, tables) = self.body(objects)?;
        objects.budget.decode(tables.len())?;
        LineTable::parse(tables)
    }
}
