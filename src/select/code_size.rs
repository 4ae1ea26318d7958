//! How big a method's code is at one level: what the cache stores, or else an estimate.

use std::iter::Sum;

use serde::Serialize;

use crate::training::{CodeLevel, Level, Method};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct CodeSize {
    #[serde(rename = "code_bytes")]
    pub bytes: u64,
    /// Whether any part of it is an estimate.
    #[serde(rename = "code_bytes_estimated")]
    pub is_estimate: bool,
}

impl CodeSize {
    pub fn of(method: &Method, level: CodeLevel) -> Self {
        match method.stored_at(level) {
            Some(code) => Self { bytes: code.bytes.into(), is_estimate: false },
            None => Self { bytes: estimate(method, level), is_estimate: true },
        }
    }
}

/// No compiled method in the measured runs had fewer bytes.
const SMALLEST_METHOD: u64 = 80;

/// The bytes of machine code. `benches/code_size.py` fits these numbers, and tests them on other programs.
fn estimate(method: &Method, level: CodeLevel) -> u64 {
    // C2's code is mostly what it inlined, and it asks for the size of most callees that it considers.
    let (base, per_bytecode, per_callee) = match (level.number(), method.inline_size_count) {
        (1, _) if method.highest_top_level() == Level::SIMPLE => (129.5, 4.1, 0.0),
        (1, _) => (145.4, 10.7, 0.0),
        (2, _) => (241.7, 9.5, 0.0),
        (3, _) => (254.0, 33.4, 0.0),
        (_, Some(_)) => (-10.6, 4.9, 168.7),
        (_, None) => (467.8, 16.0, 0.0),
    };
    let callees = method.inline_size_count.unwrap_or(0);
    let bytes =
        base + per_bytecode * f64::from(method.bytecode_size) + per_callee * f64::from(callees);
    SMALLEST_METHOD.max(bytes as u64)
}

impl Sum for CodeSize {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |sum, it| Self {
            bytes: sum.bytes + it.bytes,
            is_estimate: sum.is_estimate || it.is_estimate,
        })
    }
}
