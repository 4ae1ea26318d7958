//! Caches and logs of a JDK with the precompiler of JEP 544. All but those in `live` are stand-ins, which no JVM wrote.

mod commands;
mod doctor;
mod forms;
mod live;
mod logs;

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use crate::stand_in::{Compiled, Form, StandIn};
use crate::support::*;

const LOST: &str = "Planted$Inlined::lostAtA2(I)I";
const KEPT: &str = "Planted$Inlined::keptAtA2(I)I";
const CALLER: &str = "Planted$Inlined::caller(I)I";

/// A stand-in in a file of its own.
pub struct Stored {
    pub path: String,
    pub compiled: Vec<Compiled>,
    pub work: Scratch,
}

impl Stored {
    pub fn new(form: Form, edit: impl FnOnce(&mut Vec<Compiled>)) -> Self {
        static REAL: LazyLock<Vec<u8>> = LazyLock::new(|| fs::read(cache(28)).unwrap());
        let (StandIn { cache, compiled }, work) = (form.apply(&REAL, edit), Scratch::new());
        Self { path: work.file("stand-in.aot", cache), compiled, work }
    }

    pub fn as_predicted() -> Self {
        Self::new(Form::default(), |_| {})
    }

    /// `LOST` has no code, and `KEPT` has A4 code besides its A2.
    pub fn against_the_rule() -> Self {
        Self::new(Form::default(), |compiled| {
            compiled.retain(|it| name(it) != LOST);
            let kept = compiled.iter().find(|it| name(it) == KEPT).unwrap();
            compiled.push(Compiled { level: 4, ..kept.clone() });
        })
    }

    fn at(&self, level: usize) -> impl Iterator<Item = &Compiled> {
        self.compiled.iter().filter(move |it| it.level == level)
    }
}

fn name(it: &Compiled) -> String {
    simd_cesu8::mutf8::decode_lossy(&[&*it.class, b"::", &it.member].concat()).into_owned()
}

/// Each method with a level and its bytes, from a list of records.
fn stored_code(records: &Value) -> BTreeSet<(String, u64, u64)> {
    let of_method = |record: &Value| {
        let code = record["stored_code"].as_array().into_iter().flatten();
        let name = record["method"].as_str().unwrap();
        Vec::from_iter(code.map(|it| (name.into(), number(&it["level"]), number(&it["bytes"]))))
    };
    items(records).iter().flat_map(of_method).collect()
}

#[track_caller]
fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}
