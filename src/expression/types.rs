//! The types of values in an expression.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Bool,
    Int,
    Double,
    String,
    Null,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Type {
    One(Scalar),
    /// With the most elements that it can have. The elements of an empty list are `Null`.
    List(Scalar, usize),
}

pub(super) const BOOL: Type = Type::One(Scalar::Bool);
pub(super) const INT: Type = Type::One(Scalar::Int);
pub(super) const DOUBLE: Type = Type::One(Scalar::Double);
pub(super) const STRING: Type = Type::One(Scalar::String);
pub(super) const NULL: Type = Type::One(Scalar::Null);

impl Type {
    pub fn is_number(self) -> bool {
        matches!(self, INT | DOUBLE)
    }

    /// Whether two values of these types could be equal.
    pub fn is_like(self, other: Self) -> bool {
        self.is_number() && other.is_number() || self.or(other).is_some()
    }

    /// The type of a value that is one of the two.
    pub fn or(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::List(one, length), Self::List(other, other_length)) => {
                let element = if one == Scalar::Null { other } else { one };
                [element, Scalar::Null]
                    .contains(&other)
                    .then_some(Self::List(element, length.max(other_length)))
            }
            _ => (self == other).then_some(self),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::One(Scalar::Bool) => "a bool",
            Self::One(Scalar::Int) => "an int",
            Self::One(Scalar::Double) => "a double",
            Self::One(Scalar::String) => "a string",
            Self::One(Scalar::Null) => "null",
            Self::List(Scalar::Int, _) => "a list of ints",
            Self::List(Scalar::String, _) => "a list of strings",
            Self::List(..) => "a list",
        })
    }
}
