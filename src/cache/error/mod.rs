//! What can be wrong with a cache.

mod file;
pub(crate) mod misfit;

pub(crate) use self::file::{BadLayout, Damage, NotACache, NotKnown, TooLarge, UnknownBuild};
pub(crate) use self::misfit::{Decoded, Misfit, ObjectId, ensure, misfit};
