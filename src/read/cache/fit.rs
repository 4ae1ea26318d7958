//! Which layout reads a file: the user's, a built-in one chosen by header, platform and fit, or an inferred one.

use std::sync::OnceLock;

use super::error::ArchiveError;
use super::header::Header;
use super::infer;
use super::layout::Layout;

/// The file's header under each layout that may fit. All but the first are made only when it fails.
pub(super) struct Candidates {
    pub first: Header,
    is_users: bool,
    other_built_in: OnceLock<Vec<Header>>,
    inferred: OnceLock<Result<Header, ArchiveError>>,
}

impl Candidates {
    pub fn new(file: &[u8], own_layout: Option<&Layout>) -> Result<Self, ArchiveError> {
        Ok(Self {
            first: Header::parse(file, own_layout)?,
            is_users: own_layout.is_some(),
            other_built_in: OnceLock::new(),
            inferred: OnceLock::new(),
        })
    }

    /// Reads a part by the first layout that fits it. Only an intact file gets past the first, so
    /// damage never looks like another build.
    pub fn read<T>(
        &self,
        file: &[u8],
        part: impl Fn(&Header) -> Result<T, ArchiveError>,
    ) -> (Result<T, ArchiveError>, &Header) {
        let fits = |(result, _): &(_, &Header)| !matches!(result, Err(ArchiveError::Misfit { .. }));
        // Of a header that no built-in layout has, only the header has been inferred so far.
        if !self.first.layout.is_inferred() {
            let by_first = (part(&self.first), &self.first);
            if self.is_users || fits(&by_first) {
                return by_first;
            }
            let others = self.other_built_in.get_or_init(|| self.first.alternatives(file));
            if let Some(by_other) = others.iter().map(|header| (part(header), header)).find(fits) {
                return by_other;
            }
        }
        match self.inferred.get_or_init(|| infer::layout(file)) {
            Err(error) => (Err(error.clone()), &self.first),
            Ok(header) => match part(header) {
                Err(ArchiveError::Misfit { jvm, cause, .. }) => {
                    (Err(ArchiveError::NotInferred { jvm, cause }), header)
                }
                result => (result, header),
            },
        }
    }
}
