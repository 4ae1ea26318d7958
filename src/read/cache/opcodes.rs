//! The opcodes and instruction lengths of the Java Virtual Machine Specification.

pub(super) const ACONST_NULL: u8 = 1;
pub(super) const BIPUSH: u8 = 16;
pub(super) const SIPUSH: u8 = 17;
pub(super) const LDC: u8 = 18;
pub(super) const LDC_W: u8 = 19;
pub(super) const LDC2_W: u8 = 20;
pub(super) const ILOAD: u8 = 21;
pub(super) const ALOAD: u8 = 25;
pub(super) const ILOAD_1: u8 = 27;
pub(super) const LLOAD_1: u8 = 31;
pub(super) const FLOAD_1: u8 = 35;
pub(super) const DLOAD_1: u8 = 39;
pub(super) const ALOAD_0: u8 = 42;
pub(super) const ALOAD_1: u8 = 43;
pub(super) const ISTORE: u8 = 54;
pub(super) const ASTORE: u8 = 58;
pub(super) const IINC: u8 = 132;
pub(super) const IFEQ: u8 = 153;
pub(super) const IF_ACMPNE: u8 = 166;
pub(super) const GOTO: u8 = 167;
pub(super) const JSR: u8 = 168;
pub(super) const RET: u8 = 169;
pub(super) const TABLESWITCH: u8 = 170;
pub(super) const LOOKUPSWITCH: u8 = 171;
pub(super) const IRETURN: u8 = 172;
pub(super) const RETURN: u8 = 177;
pub(super) const GETSTATIC: u8 = 178;
pub(super) const GETFIELD: u8 = 180;
pub(super) const PUTFIELD: u8 = 181;
pub(super) const INVOKEVIRTUAL: u8 = 182;
pub(super) const INVOKESPECIAL: u8 = 183;
pub(super) const INVOKESTATIC: u8 = 184;
pub(super) const INVOKEINTERFACE: u8 = 185;
pub(super) const INVOKEDYNAMIC: u8 = 186;
pub(super) const NEW: u8 = 187;
pub(super) const NEWARRAY: u8 = 188;
pub(super) const ANEWARRAY: u8 = 189;
pub(super) const ATHROW: u8 = 191;
pub(super) const CHECKCAST: u8 = 192;
pub(super) const INSTANCEOF: u8 = 193;
pub(super) const WIDE: u8 = 196;
pub(super) const MULTIANEWARRAY: u8 = 197;
pub(super) const IFNULL: u8 = 198;
pub(super) const IFNONNULL: u8 = 199;
pub(super) const GOTO_W: u8 = 200;
pub(super) const JSR_W: u8 = 201;
pub(super) const BREAKPOINT: u8 = 202;
/// From here on, the opcodes are HotSpot's own.
pub(super) const FIRST_REWRITTEN: u8 = 203;

/// `None` for an instruction whose operands decide its length.
pub(super) fn fixed_length(opcode: u8) -> Option<usize> {
    Some(match opcode {
        BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 2,
        SIPUSH | LDC_W | LDC2_W | IINC => 3,
        IFEQ..=JSR | IFNULL | IFNONNULL => 3,
        GETSTATIC..=INVOKESTATIC | NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => 3,
        MULTIANEWARRAY => 4,
        INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 5,
        TABLESWITCH | LOOKUPSWITCH | WIDE | BREAKPOINT.. => return None,
        _ => 1,
    })
}
