//! The one definition of each word that several analyses use.
//!
//! *Blocked* is in `replay::wait`, and *application* is `Training::is_application`.

use super::class::Loader;
use super::level::Level;
use super::method::Method;
use super::thresholds::Thresholds;

/// A fifth of what takes a method to C2.
pub(crate) const HOT_COUNT: u64 = 1000;

/// `HugeMethodLimit`: the JVM compiles no larger method, unless it has `-XX:-DontCompileHugeMethods`.
pub(crate) const MAX_COMPILED_BYTECODES: u16 = 8000;

/// A *hot* method has a C2 compile of its own, or a profiled count of `HOT_COUNT`.
/// A call is never hot: it is *frequent*, by `Thresholds::is_frequent`.
pub(crate) fn is_hot(method: &Method) -> bool {
    method.highest_top_level() == Level::C2 || method.profiled_count() >= HOT_COUNT
}

/// A method is *still hot* also if C2 only inlined it. Whether C2 inlines a small method or compiles
/// it on its own varies from run to run, and inlining stops its count.
pub(crate) fn is_still_hot(method: &Method) -> bool {
    is_hot(method) || method.is_in_c2_code()
}

/// A *mature* profile is one whose call counts C2 believes.
pub(crate) fn has_mature_profile(method: &Method, thresholds: &Thresholds) -> bool {
    method.profile_counts.is_some_and(|counts| thresholds.is_mature(counts))
}

/// An *immature* method is one that C2 inlined without a mature profile.
///
/// With a C2 compile of its own, a record cannot show that the method was inlined too, and a
/// trivial method has nothing to profile.
pub(crate) fn is_immature(method: &Method, thresholds: &Thresholds) -> bool {
    method.is_only_inlined_by_c2()
        && !method.traits.is_trivial
        && !has_mature_profile(method, thresholds)
}

/// Why no rule can take a method, whatever its record says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unselectable {
    Native,
    Abstract,
    /// The assembly run never links its class.
    CustomLoader,
}

impl Unselectable {
    pub fn of(method: &Method) -> Option<Self> {
        if method.traits.is_native {
            Some(Self::Native)
        } else if method.traits.is_abstract {
            Some(Self::Abstract)
        } else {
            (method.loader == Loader::Custom).then_some(Self::CustomLoader)
        }
    }
}

/// A *selectable* method is one that some rule could take. No two of them have one name.
pub(crate) fn is_selectable(method: &Method) -> bool {
    Unselectable::of(method).is_none()
}

/// A method has *reached C2* if C2 compiled it or inlined it. A native or abstract method can be
/// marked so too, and has no code that could be.
pub(crate) fn has_reached_c2(method: &Method) -> bool {
    method.is_in_c2_code() && method.has_code()
}
