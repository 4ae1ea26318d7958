//! Java instructions, as HotSpot stores them once a class is linked.

use super::opcodes::*;
use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::Bytecodes;
use crate::training::{Invoke, MethodName};

/// What an instruction does to the flow of control.
pub(crate) enum Instruction {
    Plain,
    Call {
        invoke: Invoke,
        operand: u16,
    },
    Branch {
        target: u16,
    },
    Jump {
        target: u16,
    },
    /// A `jsr`, after which the next instruction runs too.
    Subroutine {
        target: u16,
    },
    Switch {
        default: u16,
        cases: Vec<(i32, u16)>,
    },
    Exit,
}

pub(crate) struct Shape {
    pub can_branch: bool,
    pub can_loop: bool,
}

pub(crate) struct Code<'a> {
    bytes: &'a [u8],
    opcodes: &'a Bytecodes,
}

impl<'a> Code<'a> {
    pub fn new(bytes: &'a [u8], opcodes: &'a Bytecodes) -> Self {
        Self { bytes, opcodes }
    }

    pub fn size(&self) -> u16 {
        self.bytes.len() as u16
    }

    pub fn has_known_opcodes(&self) -> bool {
        !self.opcodes.rewritten.is_empty()
    }

    /// An error if its instructions do not end where it does.
    pub fn shape(&self) -> Decoded<Shape> {
        let (mut bci, mut shape) = (0, Shape { can_branch: false, can_loop: false });
        while bci < self.size() {
            let (instruction, next) = self.instruction(bci)?;
            shape.can_branch |= matches!(instruction, Instruction::Branch { .. });
            shape.can_loop |= match instruction {
                Instruction::Branch { target }
                | Instruction::Jump { target }
                | Instruction::Subroutine { target } => target <= bci,
                Instruction::Switch { default, cases } => {
                    default <= bci || cases.iter().any(|&(_, target)| target <= bci)
                }
                Instruction::Plain | Instruction::Call { .. } | Instruction::Exit => false,
            };
            bci = next;
        }
        Ok(shape)
    }

    pub fn java_opcode(&self, at: usize) -> Option<u8> {
        let stored = *self.bytes.get(at)?;
        match stored.checked_sub(FIRST_REWRITTEN) {
            None => Some(stored),
            Some(index) => self.opcodes.rewritten.get(usize::from(index)).copied(),
        }
    }

    /// Whether it is a getter, a setter or a constant getter, by the JVM's definitions.
    pub fn is_trivial(&self, is_static: bool, name: &MethodName) -> bool {
        let size = self.bytes.len();
        if size > 6 {
            return false;
        }
        let opcode = |at| self.java_opcode(at).unwrap_or(0);
        // What is on the stack leaves no choice between reading and writing.
        let accesses_field = |at| matches!(opcode(at), GETFIELD | PUTFIELD);
        let on_this = opcode(0) == ALOAD_0;
        let returns = matches!(opcode(size.saturating_sub(1)), IRETURN..=RETURN);
        // A static method's first parameter stands in for `this`.
        let takes = |count| parameter_count(name.descriptor()) + usize::from(!is_static) == count;
        match size {
            2..=4 => {
                returns
                    && matches!(opcode(0), ACONST_NULL..=LDC2_W)
                    && fixed_length(opcode(0)) == Some(size - 1)
            }
            5 => returns && on_this && accesses_field(1) && takes(1),
            6 => {
                let loads_second =
                    matches!(opcode(1), ILOAD_1 | LLOAD_1 | FLOAD_1 | DLOAD_1 | ALOAD_1);
                opcode(5) == RETURN && on_this && loads_second && accesses_field(2) && takes(2)
            }
            _ => false,
        }
    }

    /// The instruction at an index, and the index of the next.
    pub fn instruction(&self, bci: u16) -> Decoded<(Instruction, u16)> {
        let decoded = self.decode(bci.into()).filter(|(_, next)| *next <= self.bytes.len());
        let (instruction, next) = decoded.ok_or_else(|| misfit!(NoInstruction(bci)))?;
        Ok((instruction, next as u16))
    }

    fn decode(&self, at: usize) -> Option<(Instruction, usize)> {
        let opcode = self.java_opcode(at)?;
        let short_target = || self.target(at, i16::from_be_bytes(self.operand(at + 1)?).into());
        let long_target = || self.target(at, self.int(at + 1)?);
        let call = |invoke| {
            Some(Instruction::Call { invoke, operand: u16::from_le_bytes(self.operand(at + 1)?) })
        };
        let instruction = match opcode {
            TABLESWITCH | LOOKUPSWITCH => return self.switch(at, opcode),
            WIDE => {
                return Some((
                    Instruction::Plain,
                    at + if *self.bytes.get(at + 1)? == IINC { 6 } else { 4 },
                ));
            }
            IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL => {
                Instruction::Branch { target: short_target()? }
            }
            GOTO => Instruction::Jump { target: short_target()? },
            JSR => Instruction::Subroutine { target: short_target()? },
            GOTO_W => Instruction::Jump { target: long_target()? },
            JSR_W => Instruction::Subroutine { target: long_target()? },
            RET | IRETURN..=RETURN | ATHROW => Instruction::Exit,
            INVOKEVIRTUAL if self.bytes[at] == self.opcodes.invokehandle => call(Invoke::Handle)?,
            INVOKEVIRTUAL => call(Invoke::Virtual)?,
            INVOKESPECIAL => call(Invoke::Special)?,
            INVOKESTATIC => call(Invoke::Static)?,
            INVOKEINTERFACE => call(Invoke::Interface)?,
            INVOKEDYNAMIC => call(Invoke::Dynamic)?,
            _ => Instruction::Plain,
        };
        Some((instruction, at + fixed_length(opcode)?))
    }

    fn switch(&self, at: usize, opcode: u8) -> Option<(Instruction, usize)> {
        let start = (at + 1).next_multiple_of(4);
        let int = |index: usize| self.int(start + 4 * index);
        let target = |index| self.target(at, int(index)?);
        let (cases, ints) = if opcode == TABLESWITCH {
            let cases =
                (int(1)?..=int(2)?).zip(3..).map(|(key, index)| Some((key, target(index)?)));
            let cases: Vec<_> = cases.collect::<Option<_>>()?;
            let ints = 3 + cases.len();
            (cases, ints)
        } else {
            let count = usize::from(u16::try_from(int(1)?).ok()?);
            let cases = (0..count).map(|case| Some((int(2 + 2 * case)?, target(3 + 2 * case)?)));
            (cases.collect::<Option<_>>()?, 2 + 2 * count)
        };
        Some((Instruction::Switch { default: target(0)?, cases }, start + 4 * ints))
    }

    fn operand<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.bytes.get(at..)?.first_chunk().copied()
    }

    fn int(&self, at: usize) -> Option<i32> {
        self.operand(at).map(i32::from_be_bytes)
    }

    fn target(&self, at: usize, distance: i32) -> Option<u16> {
        let target =
            at.checked_add_signed(distance as isize).filter(|&target| target < self.bytes.len())?;
        Some(target as u16)
    }
}

fn parameter_count(descriptor: &str) -> usize {
    let mut bytes = descriptor.bytes().skip(1);
    let mut count = 0;
    while let Some(byte) = bytes.next().filter(|&byte| byte != b')') {
        if byte == b'L' {
            bytes.find(|&byte| byte == b';');
        }
        count += usize::from(byte != b'[');
    }
    count
}
