//! One number of a layout, which may be left open.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const OPEN_IN_A_FILE: &str = "open";

/// A distance in bytes from the start of a struct, or likewise a size or the number of a bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field(pub u16);

impl Field {
    /// Not known. Reading it is an error.
    pub const OPEN: Self = Self(u16::MAX);

    pub fn is_open(self) -> bool {
        self == Self::OPEN
    }

    /// So many bytes further on.
    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.saturating_add(bytes.try_into().unwrap_or(u16::MAX)))
    }

    /// Takes it as the size of a struct.
    pub fn last_word(self) -> Self {
        self.0.checked_sub(8).map_or(Self::OPEN, Self)
    }

    /// Takes it as the number of a bit.
    pub fn is_set_in(self, word: impl Into<u32>) -> bool {
        word.into().checked_shr(self.0.into()).is_some_and(|rest| rest & 1 != 0)
    }
}

impl From<Field> for usize {
    fn from(field: Field) -> Self {
        field.0.into()
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_open() {
            serializer.serialize_str(OPEN_IN_A_FILE)
        } else {
            serializer.serialize_u16(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Field;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a number from 0 to 65534, or \"{OPEN_IN_A_FILE}\"")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Field, E> {
                let refuse = |_| E::invalid_value(de::Unexpected::Signed(number), &self);
                number.try_into().map(Field).map_err(refuse)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Field, E> {
                (text == OPEN_IN_A_FILE)
                    .then_some(Field::OPEN)
                    .ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl JsonSchema for Field {
    fn schema_name() -> Cow<'static, str> {
        "Field".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "integer", "minimum": 0, "maximum": 65535 }, { "const": OPEN_IN_A_FILE }] })
    }
}
