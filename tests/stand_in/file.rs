//! The header and the regions of a cache, to be read and edited by address.

const HEADER_BYTES: usize = 1040;
pub const PAGE: usize = 4096;
pub const READ_ONLY: usize = 1;
pub const CODE: usize = 4;

pub struct File {
    pub header: Vec<u8>,
    pub regions: [Vec<u8>; 5],
    /// Where each region is mapped, counted from the base.
    pub mapped_at: [usize; 5],
    pub base: usize,
    /// The address of the serialized stream.
    pub stream: usize,
}

pub fn number(bytes: &[u8], at: usize, size: usize) -> usize {
    bytes[at..at + size].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub fn set(bytes: &mut [u8], at: usize, size: usize, value: usize) {
    bytes[at..at + size].copy_from_slice(&value.to_le_bytes()[..size]);
}

pub fn pad(bytes: &mut Vec<u8>, multiple: usize) {
    bytes.resize(bytes.len().next_multiple_of(multiple), 0);
}

impl File {
    pub fn read(bytes: &[u8]) -> Self {
        let form = (number(bytes, 8, 4), number(bytes, 12, 4));
        assert_eq!(form, (20, HEADER_BYTES), "it is no cache of 28-ea+18");
        let of_region = |index: usize, at: usize| number(bytes, 48 + 96 * index + at, 8);
        let region = |index| bytes[of_region(index, 0)..][..of_region(index, 16)].to_vec();
        let base = number(bytes, 840, 8);
        Self {
            header: bytes[..HEADER_BYTES].to_vec(),
            regions: std::array::from_fn(region),
            mapped_at: std::array::from_fn(|index| of_region(index, 8)),
            base,
            stream: base + 8 * number(bytes, 568, 4),
        }
    }

    fn place(&self, address: usize) -> (usize, usize) {
        let region = usize::from(address - self.base >= self.mapped_at[READ_ONLY]);
        (region, address - self.base - self.mapped_at[region])
    }

    pub fn bytes(&self, address: usize, size: usize) -> &[u8] {
        let (region, at) = self.place(address);
        &self.regions[region][at..at + size]
    }

    pub fn get(&self, address: usize, size: usize) -> usize {
        number(self.bytes(address, size), 0, size)
    }

    pub fn set(&mut self, address: usize, size: usize, value: usize) {
        let (region, at) = self.place(address);
        set(&mut self.regions[region], at, size, value);
    }

    /// The address of each word of the metadata.
    pub fn words(&self) -> impl Iterator<Item = usize> + use<> {
        let of_region = |region: usize| {
            let start = self.base + self.mapped_at[region];
            (start..start + self.regions[region].len() - 7).step_by(8)
        };
        of_region(0).chain(of_region(READ_ONLY))
    }

    /// Clears an object, and writes what `grown` makes of it at the end of the metadata. Returns its new address.
    pub fn replace(
        &mut self,
        address: usize,
        size: usize,
        grown: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> usize {
        let (new, (region, at)) = (grown(self.bytes(address, size)), self.place(address));
        self.regions[region][at..at + size].fill(0);
        let end = &mut self.regions[READ_ONLY];
        pad(end, 8);
        let address = self.base + self.mapped_at[READ_ONLY] + end.len();
        end.extend(new);
        address
    }

    pub fn write(mut self) -> Vec<u8> {
        let mut bytes = vec![0; PAGE];
        for index in [0, READ_ONLY, CODE, 2, 3] {
            let (at, region) = (24 + 96 * index, &self.regions[index]);
            set(&mut self.header, at, 4, crc32fast::hash(region) as usize);
            set(&mut self.header, at + 24, 8, bytes.len());
            set(&mut self.header, at + 32, 8, self.mapped_at[index]);
            set(&mut self.header, at + 40, 8, region.len());
            bytes.extend(region);
            pad(&mut bytes, PAGE);
        }
        let size = self.header.len();
        set(&mut self.header, 12, 4, size);
        let crc = crc32fast::hash(&self.header[16..]);
        set(&mut self.header, 4, 4, crc as usize);
        bytes[..size].copy_from_slice(&self.header);
        bytes
    }
}
