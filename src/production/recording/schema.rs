//! The types that a chunk declares. They differ between JDKs and profilers, so no field has a fixed place.

use std::io::{Read, Seek};

use foldhash::HashMap;

use super::values::{Fault, Parsed, Values};

/// Real elements and values nest four deep.
const MAX_DEPTH: usize = 16;
/// A JDK declares its types in about 100 kB.
const MAX_BYTES: u64 = 8 << 20;

pub(super) type TypeId = u64;

#[derive(Default)]
pub(super) struct Schema {
    types: Vec<Type>,
    by_id: HashMap<TypeId, usize>,
}

pub(super) struct Type {
    pub name: String,
    pub fields: Vec<Field>,
    encoding: Encoding,
}

pub(super) struct Field {
    pub name: String,
    pub of_type: TypeId,
    /// It holds the key of a constant, and not the value.
    pub is_key: bool,
    pub is_array: bool,
}

#[derive(Clone, Copy)]
enum Encoding {
    Bytes(u64),
    Number,
    Text,
    Fields,
}

impl Schema {
    /// Reads the rest of a metadata event.
    pub fn read(values: &mut Values<impl Read + Seek>) -> Parsed<Self> {
        if values.end() - values.position() > MAX_BYTES {
            return Err(Fault::TooManyNames);
        }
        let [_start, _duration, _id] = [values.number()?, values.number()?, values.number()?];
        let strings = (0..values.number()?).map(|_| Ok(values.text()?.unwrap_or_default()));
        let strings: Vec<_> = strings.collect::<Parsed<_>>()?;
        let mut schema = Self::default();
        schema.read_element(values, &strings, 0)?;
        Ok(schema)
    }

    /// A `field` element lies inside its `class`, which is then the last one read.
    fn read_element(
        &mut self,
        values: &mut Values<impl Read + Seek>,
        strings: &[String],
        depth: usize,
    ) -> Parsed<()> {
        let string = |index: u64| {
            let string = strings.get(index as usize).filter(|_| depth < MAX_DEPTH);
            string.map(String::as_str).ok_or(Fault::Damaged)
        };
        let kind = string(values.number()?)?;
        let pairs = (0..values.number()?)
            .map(|_| Ok((string(values.number()?)?, string(values.number()?)?)));
        let attributes: Vec<_> = pairs.collect::<Parsed<_>>()?;
        // Only short values are looked for, and many elements could share a long one.
        let get = |key| {
            attributes.iter().find(|it| it.0 == key).map(|it| it.1).filter(|it| it.len() < 64)
        };
        let id = |key| get(key).and_then(|it| it.parse().ok()).ok_or(Fault::Damaged);
        let name = || get("name").unwrap_or_default().to_owned();
        match kind {
            "class" => {
                let (name, fields) = (name(), Vec::new());
                self.by_id.insert(id("id")?, self.types.len());
                self.types.push(Type { encoding: Encoding::of(&name), name, fields });
            }
            "field" => self.types.last_mut().ok_or(Fault::Damaged)?.fields.push(Field {
                name: name(),
                of_type: id("class")?,
                is_key: get("constantPool") == Some("true"),
                is_array: get("dimension").is_some_and(|it| it != "0"),
            }),
            _ => {}
        }
        (0..values.number()?).try_for_each(|_| self.read_element(values, strings, depth + 1))
    }

    pub fn get(&self, id: TypeId) -> Parsed<&Type> {
        self.by_id.get(&id).map(|&at| &self.types[at]).ok_or(Fault::Damaged)
    }

    pub fn id_of(&self, name: &str) -> Option<TypeId> {
        self.by_id.iter().filter(|&(_, &at)| self.types[at].name == name).map(|(&id, _)| id).min()
    }

    /// Reads one value, and returns the keys that these fields of it hold. 0 stands for none.
    pub fn keys<const N: usize>(
        &self,
        values: &mut Values<impl Read + Seek>,
        of_type: &Type,
        names: [&str; N],
    ) -> Parsed<[u64; N]> {
        let mut keys = [0; N];
        for field in &of_type.fields {
            match names.iter().position(|&name| name == field.name) {
                Some(at) if field.is_key && !field.is_array => keys[at] = values.number()?,
                _ => self.skip_field(values, field, 0)?,
            }
        }
        if of_type.fields.is_empty() { Err(Fault::Damaged) } else { Ok(keys) }
    }

    pub fn skip_field(
        &self,
        values: &mut Values<impl Read + Seek>,
        field: &Field,
        depth: usize,
    ) -> Parsed<()> {
        for _ in 0..if field.is_array { values.number()? } else { 1 } {
            match field.is_key {
                true => drop(values.number()?),
                false => self.skip(values, self.get(field.of_type)?, depth)?,
            }
        }
        Ok(())
    }

    /// Every value takes a byte at least, so no count can make this slow.
    pub fn skip(
        &self,
        values: &mut Values<impl Read + Seek>,
        of_type: &Type,
        depth: usize,
    ) -> Parsed<()> {
        match of_type.encoding {
            Encoding::Bytes(count) => values.skip(count),
            Encoding::Number => values.number().map(drop),
            Encoding::Text => values.text().map(drop),
            Encoding::Fields if of_type.fields.is_empty() || depth == MAX_DEPTH => {
                Err(Fault::Damaged)
            }
            Encoding::Fields => {
                of_type.fields.iter().try_for_each(|it| self.skip_field(values, it, depth + 1))
            }
        }
    }
}

impl Encoding {
    fn of(type_name: &str) -> Self {
        match type_name {
            "boolean" | "byte" => Self::Bytes(1),
            "float" => Self::Bytes(4),
            "double" => Self::Bytes(8),
            "char" | "short" | "int" | "long" => Self::Number,
            "java.lang.String" => Self::Text,
            _ => Self::Fields,
        }
    }
}
