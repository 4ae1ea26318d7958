//! HotSpot's compressed line number tables.

use crate::cache::error::{Decoded, misfit};

const END: u8 = 0;
const LONG_STEP: u8 = 0xff;

/// (bytecode index, line), by index.
#[derive(Default)]
pub(crate) struct LineTable(Vec<(u16, u16)>);

impl LineTable {
    pub fn parse(bytes: &[u8]) -> Decoded<Self> {
        let mut starts = parse_steps(bytes).ok_or_else(|| misfit!(BadLineTable))?;
        starts.sort_by_key(|&(bci, _)| bci);
        Ok(Self(starts))
    }

    /// Whether it could be that of a method with so many bytecodes.
    pub fn suits(&self, code_size: usize) -> bool {
        self.0.last().is_some_and(|&(bci, _)| usize::from(bci) < code_size)
    }

    pub fn line_at(&self, bci: u16) -> Option<u16> {
        let after = self.0.partition_point(|&(start, _)| start <= bci);
        Some(self.0[after.checked_sub(1)?].1)
    }
}

fn parse_steps(bytes: &[u8]) -> Option<Vec<(u16, u16)>> {
    let mut bytes = bytes.iter().copied();
    let (mut bci, mut line) = (0, 0);
    let mut starts = Vec::new();
    loop {
        let (bci_step, line_step) = match bytes.next()? {
            END => return Some(starts),
            LONG_STEP => (signed(&mut bytes)?, signed(&mut bytes)?),
            both => (i64::from(both >> 3), i64::from(both & 7)),
        };
        (bci, line) = (bci + bci_step, line + line_step);
        starts.push((bci.try_into().ok()?, line.try_into().ok()?));
    }
}

/// A zigzag UNSIGNED5 number: base-64 digits stored plus one, of which one below 191 is the last.
fn signed(bytes: &mut impl Iterator<Item = u8>) -> Option<i64> {
    let mut value = 0;
    for position in 0..5 {
        let digit = bytes.next()?.checked_sub(1)?;
        value += i64::from(digit) << (6 * position);
        if digit < 191 {
            break;
        }
    }
    Some((value >> 1) ^ -(value & 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_short_long_and_backward_steps() {
        // Line 300 at 0, then 4 bytecodes and 2 lines on, then 3 bytecodes on and 5 lines back.
        let table = LineTable::parse(&[0xff, 1, 217, 7, 4 << 3 | 2, 0xff, 7, 10, 0]).unwrap();
        let lines = [0, 3, 4, 7, 50].map(|bci| table.line_at(bci).unwrap());
        assert_eq!(lines, [300, 300, 302, 297, 297]);
    }

    #[test]
    fn a_table_without_its_end_is_an_error() {
        assert!(LineTable::parse(&[9, 9]).is_err());
    }
}
