//! Which layout reads a file: the user's, a built-in one chosen by header, platform and fit, or an inferred one.

use std::sync::OnceLock;

use crate::cache::error::UnknownBuild;
use crate::cache::infer::{infer_header, infer_layout};
use crate::cache::layout::Layout;
use crate::cache::raw::{Header, Prefix, find_jvm};
use crate::error::Result;
use crate::training::{Untrained, jvm};

/// The first version of the header that can lead to training data.
const FIRST_TRAINED_VERSION: u32 = 19;

/// The header by the layout that is likeliest to fit. `file` need hold no more than the header.
pub(crate) fn likeliest_header(file: &[u8], own_layout: Option<&Layout>) -> Result<Header> {
    let prefix = Prefix::of(file)?;
    let base = match own_layout.ok_or_else(|| prefix.built_in()) {
        Ok(layout) => return Header::by_layout(file, layout),
        Err(Some(base)) => base,
        Err(None) if prefix.version >= FIRST_TRAINED_VERSION => return infer_header(file),
        Err(None) => return Err(Untrained::OldJdk(find_jvm(file)).into()),
    };
    let header = Header::by_layout(file, base.layout())?;
    let platform = jvm::platform(&header.jvm).unwrap_or_default();
    match base.variants().find(|variant| variant.is_meant_for(platform)) {
        Some(variant) => Header::by_layout(file, variant.layout()),
        None => Ok(header),
    }
}

/// The file's header under each layout that may fit. All but the first are made only when it fails.
pub(super) struct Candidates {
    pub first: Header,
    is_users: bool,
    other_built_in: OnceLock<Vec<Header>>,
    inferred: OnceLock<Result<Header>>,
}

impl Candidates {
    pub fn new(file: &[u8], own_layout: Option<&Layout>) -> Result<Self> {
        Ok(Self {
            first: likeliest_header(file, own_layout)?,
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
        part: impl Fn(&Header) -> Result<T>,
    ) -> (Result<T>, &Header) {
        // If no built-in layout has this header, only the header has been inferred so far.
        if !self.first.layout.is_inferred() {
            let result = part(&self.first);
            if self.is_users || why_not_fitting(&result).is_none() {
                return (result, &self.first);
            }
            let mut others = self.other_built_in(file).iter().map(|it| (part(it), it));
            if let Some(by_other) = others.find(|(result, _)| why_not_fitting(result).is_none()) {
                return by_other;
            }
        }
        let header = match self.inferred.get_or_init(|| infer_layout(file)) {
            Ok(header) => header,
            Err(error) => return (Err(error.clone()), &self.first),
        };
        let result = part(header);
        match why_not_fitting(&result) {
            Some(not_inferred) => (Err(not_inferred.into()), header),
            None => (result, header),
        }
    }

    fn other_built_in(&self, file: &[u8]) -> &[Header] {
        self.other_built_in.get_or_init(|| {
            let base = Prefix::of(file).ok().and_then(|prefix| prefix.built_in());
            let family =
                base.into_iter().flat_map(|base| [base].into_iter().chain(base.variants()));
            let others =
                family.map(|it| it.layout()).filter(|it| it.name != self.first.layout.name);
            others.flat_map(|layout| Header::by_layout(file, layout)).collect()
        })
    }
}

/// If the layout did not fit, the error to give once no other is left to try.
fn why_not_fitting<T>(result: &Result<T>) -> Option<UnknownBuild> {
    let Some(UnknownBuild::DoesNotFit { jvm, cause, .. }) = result.as_ref().err()?.cause_as()
    else {
        return None;
    };
    Some(UnknownBuild::NotInferred { jvm: jvm.clone(), cause: cause.clone() })
}
