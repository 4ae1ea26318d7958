//! How many of a baseline's methods a run may lose.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Tolerance {
    Methods(usize),
    Percent(f64),
}

impl Tolerance {
    pub const NONE: Self = Self::Methods(0);

    /// In methods, rounded down.
    pub fn of(self, guarded: usize) -> usize {
        match self {
            Self::Methods(methods) => methods,
            // The nudge keeps 0.7% of 1,000 from coming out as 6.999.
            Self::Percent(percent) => (guarded as f64 * percent / 100.0 + 1e-9) as usize,
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Methods(methods) => methods.fmt(f),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Tolerance;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a share under 100% such as \"2%\", or a whole number of methods without quotes")
            }

            fn visit_i64<E: de::Error>(self, methods: i64) -> Result<Tolerance, E> {
                let refuse = |_| E::invalid_value(de::Unexpected::Signed(methods), &self);
                methods.try_into().map(Tolerance::Methods).map_err(refuse)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Tolerance, E> {
                let percent =
                    text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
                let percent = percent.filter(|percent| (0.0..100.0).contains(percent));
                percent
                    .map(Tolerance::Percent)
                    .ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl JsonSchema for Tolerance {
    fn schema_name() -> Cow<'static, str> {
        "Tolerance".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [
            { "type": "integer", "minimum": 0 },
            { "type": "string", "pattern": "^[0-9]{1,2}(\\.[0-9]+)? ?%$" },
        ] })
    }
}
