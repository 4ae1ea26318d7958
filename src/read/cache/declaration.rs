//! A Method and its ConstMethod: what the class file said about a method.

use super::bytecode::Code;
use super::error::{Result, ensure};
use super::lines::LineTable;
use super::memory::{Address, Object, WORD};
use super::objects::Objects;
use super::pool::{NameAndType, Pool};
use crate::model::training::{MethodName, Traits};

pub(super) const ACC_STATIC: u16 = 0x0008;
pub(super) const ACC_NATIVE: u16 = 0x0100;
pub(super) const ACC_ABSTRACT: u16 = 0x0400;

pub(super) struct Declaration<'o, 'a> {
    objects: &'o Objects<'a>,
    pub method: Object<'a>,
    pub constant: Object<'a>,
    pub pool: Pool<'a>,
}

impl<'o, 'a> Declaration<'o, 'a> {
    pub fn at(objects: &'o Objects<'a>, address: Address) -> Result<Self> {
        let layout = objects.layout;
        let method = objects.method(address)?;
        let constant =
            objects.memory.object(method.pointer(layout.method.const_method)?, "ConstMethod")?;
        let pool = Pool::at(objects, constant.pointer(layout.const_method.constants)?)?;
        Ok(Self { objects, method, constant, pool })
    }

    pub fn address(&self) -> Address {
        self.method.address
    }

    pub fn name_and_type(&self) -> Result<NameAndType> {
        let layout = &self.objects.layout.const_method;
        self.pool.name_and_type((
            self.constant.u16(layout.name_index)?,
            self.constant.u16(layout.signature_index)?,
        ))
    }

    pub fn is_abstract(&self) -> Result<bool> {
        Ok(self.method.u16(self.objects.layout.method.access_flags)? & ACC_ABSTRACT != 0)
    }

    pub fn traits(&self, code: &Code<'_>, name: &MethodName) -> Result<Traits> {
        let layout = &self.objects.layout.method;
        let bits = &self.objects.layout.bits;
        // What the layout leaves open is reported as unavailable.
        let flags = if layout.flags.is_open() { 0 } else { self.method.u32(layout.flags)? };
        let access = self.method.u16(layout.access_flags)?;
        let (is_native, is_abstract) = (access & ACC_NATIVE != 0, access & ACC_ABSTRACT != 0);
        ensure!(
            (is_native || is_abstract) == (code.size() == 0),
            "the access flags of {} contradict its {} bytes of code",
            self.method,
            code.size()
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
    pub fn body(&self) -> Result<(&'a [u8], &'a [u8])> {
        let layout = &self.objects.layout.const_method;
        let start = self.objects.stream.const_method_size;
        let whole = (self.constant.u32(layout.const_method_size)? as usize).saturating_mul(WORD);
        let code_size = self.constant.u16(layout.code_size)?.into();
        ensure!(
            start + code_size <= whole,
            "{} is smaller than its {code_size} bytes of code",
            self.constant
        );
        Ok(self.constant.bytes(start, whole - start)?.split_at(code_size))
    }

    pub fn code(&self) -> Result<Code<'a>> {
        Ok(Code::new(self.body()?.0, &self.objects.layout.bytecodes))
    }

    pub fn line_table(&self) -> Result<LineTable> {
        let layout = self.objects.layout;
        let flags = layout.const_method.flags;
        if flags.is_open() || !layout.bits.has_line_numbers.is_set_in(self.constant.u32(flags)?) {
            return Ok(LineTable::default());
        }
        let (_, tables) = self.body()?;
        self.objects.budget.decode(tables.len())?;
        LineTable::parse(tables)
    }
}
