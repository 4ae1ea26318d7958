//! Keeps `formats/schemas/` equal to the types. `UPDATE_SCHEMAS=1 cargo test` rewrites it.

use std::{env, fs};

use schemars::schema_for;

use crate::cache::Layout;
use crate::cases::CaseFile;
use crate::check::ExpectationsFile;
use crate::select::RuleFile;
use crate::training::{Document, Record};

#[test]
fn published_schemas_are_current() {
    for (name, schema) in [
        ("snapshot", schema_for!(Document<Record>)),
        ("rule", schema_for!(RuleFile)),
        ("expectations", schema_for!(ExpectationsFile)),
        ("case", schema_for!(CaseFile)),
        ("layout", schema_for!(Layout)),
    ] {
        let path = format!("formats/schemas/{name}.schema.json");
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, format!("{:#}\n", schema.as_value())).unwrap();
        }
        let published: serde_json::Value =
            serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert!(
            published == *schema.as_value(),
            "{path} is out of date: run UPDATE_SCHEMAS=1 cargo test"
        );
    }
}
