//! The file's header, in each revision of the source.

use super::code::OLD_CPU_FEATURES;
use super::file::{CODE, File, pad};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum HeaderForm {
    /// That of 28-ea+18.
    Unchanged,
    /// During the review: one more word.
    Review,
    /// Three more flags.
    #[default]
    Later,
    /// Those, and the CPU features at its end.
    CpuFeatures,
    /// Its flags are gathered in one place, and the code region has no CPU features.
    Newest,
}

fn words<const N: usize>(values: [u32; N]) -> Vec<u8> {
    values.map(u32::to_le_bytes).concat()
}

impl HeaderForm {
    pub(super) fn rewrite(self, file: &mut File) {
        let mut old = file.header.clone();
        let name = String::from_utf8_lossy(&old[572..828]);
        let mut name =
            Vec::from(name.trim_end_matches('\0').replace("28-ea+18-1-Debian", "28-ea+23-1886"));
        pad(&mut name, 256);
        old[572..828].copy_from_slice(&name);

        let (features, flags) = (&file.regions[CODE][OLD_CPU_FEATURES], words([4, 0, 1, 0]));
        file.header = match self {
            Self::Unchanged => old,
            Self::Review => [&old[..859], &[0; 13], &old[859..864], &[0; 3], &old[864..]].concat(),
            Self::Later => [&old[..888], &flags, &old[888..]].concat(),
            Self::CpuFeatures => {
                [&old[..888], &flags, &old[888..1000], &words([16, 1064]), &old[1000..], features]
                    .concat()
            }
            Self::Newest => {
                let numbers =
                    [&[old[532], 0, 0, 0], &*words([0, 4, 0]), &old[880..884], &old[512..516]];
                let switches = [872, 533, 873, 878, 879, 877, 876, 874, 875].map(|at| old[at]);
                let flags = [&*numbers.concat(), &[1], &switches, &[0; 6]].concat();
                let start = [&old[..512], &old[520..532], &[0; 4], &old[536..864]].concat();
                [&*start, &flags, &old[888..1000], &words([16, 1056]), &old[1000..], features]
                    .concat()
            }
        };
    }
}
