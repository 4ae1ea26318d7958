//! The types that a chunk declares. They differ between JDKs and profilers, so no field has a fixed place.

use std::borrow::Cow;

use foldhash::HashMap;

use super::values::{Fault, Parsed, Values};

/// Real elements and values nest four deep.
const MAX_DEPTH: usize = 16;
/// A JDK declares its types in about 100 kB.
const MAX_BYTES: usize = 8 << 20;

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
    /// The type has fields, and each is a number.
    is_all_numbers: bool,
}

pub(super) struct Field {
    pub name: String,
    pub of_type: TypeId,
    /// The field holds the key of a constant, and not the value.
    pub is_key: bool,
    pub is_array: bool,
    /// The field holds one number or one key.
    is_number: bool,
}

/// A type, and which of its fields are wanted. A name is looked up once, and not for each value.
pub(super) struct Reader<'s, const N: usize> {
    schema: &'s Schema,
    /// Each field, with its place among the wanted ones.
    fields: Vec<(&'s Field, Option<usize>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes(u64),
    Number,
    Text,
    Fields,
}

impl Schema {
    /// The part of a metadata event that declares the types. It is mostly the same in each chunk.
    pub fn declarations_in(event: &[u8]) -> Parsed<&[u8]> {
        const METADATA_EVENT: TypeId = 0;
        let (METADATA_EVENT, mut values) = Values(event).event()? else {
            return Err(Fault::Damaged);
        };
        let [_start, _duration, _id] = [values.number()?, values.number()?, values.number()?];
        if values.0.len() > MAX_BYTES { Err(Fault::TooManyNames) } else { Ok(values.0) }
    }

    pub fn read(declarations: &[u8]) -> Parsed<Self> {
        let values = &mut Values(declarations);
        let strings = (0..values.number()?).map(|_| Ok(values.text()?.unwrap_or_default()));
        let strings: Vec<_> = strings.collect::<Parsed<_>>()?;
        let mut schema = Self::default();
        schema.read_element(values, &strings, 0)?;
        schema.find_numbers();
        Ok(schema)
    }

    fn find_numbers(&mut self) {
        let encodings = Vec::from_iter(self.types.iter().map(|it| it.encoding));
        for of_type in &mut self.types {
            for field in &mut of_type.fields {
                let encoding = self.by_id.get(&field.of_type).map(|&at| encodings[at]);
                field.is_number =
                    !field.is_array && (field.is_key || encoding == Some(Encoding::Number));
            }
            of_type.is_all_numbers = of_type.encoding == Encoding::Fields
                && !of_type.fields.is_empty()
                && of_type.fields.iter().all(|field| field.is_number);
        }
    }

    /// A `field` element lies inside its `class`, which is then the last one read.
    fn read_element(
        &mut self,
        values: &mut Values<'_>,
        strings: &[Cow<'_, str>],
        depth: usize,
    ) -> Parsed<()> {
        let string = |index: u64| {
            let string = strings.get(index as usize).filter(|_| depth < MAX_DEPTH);
            string.map(|it| &**it).ok_or(Fault::Damaged)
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
                self.types.push(Type {
                    encoding: Encoding::of(&name),
                    name,
                    fields,
                    is_all_numbers: false,
                });
            }
            "field" => self.types.last_mut().ok_or(Fault::Damaged)?.fields.push(Field {
                name: name(),
                of_type: id("class")?,
                is_key: get("constantPool") == Some("true"),
                is_array: get("dimension").is_some_and(|it| it != "0"),
                is_number: false,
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

    pub fn reader<'s, const N: usize>(
        &'s self,
        of_type: &'s Type,
        names: [&str; N],
    ) -> Reader<'s, N> {
        let place =
            |field: &Field| names.iter().position(|&name| field.is_number && name == field.name);
        Reader { schema: self, fields: of_type.fields.iter().map(|it| (it, place(it))).collect() }
    }

    pub fn skip_field(&self, values: &mut Values<'_>, field: &Field, depth: usize) -> Parsed<()> {
        let count = if field.is_array { values.number()? } else { 1 };
        if field.is_key || field.is_number || count == 0 {
            return values.skip_numbers(count);
        }
        let of_type = self.get(field.of_type)?;
        if of_type.is_all_numbers {
            return values.skip_numbers(count.saturating_mul(of_type.fields.len() as u64));
        }
        (0..count).try_for_each(|_| self.skip(values, of_type, depth))
    }

    /// Every value takes a byte at least, so no count can make this slow.
    pub fn skip(&self, values: &mut Values<'_>, of_type: &Type, depth: usize) -> Parsed<()> {
        match of_type.encoding {
            Encoding::Bytes(count) => values.bytes(count).map(drop),
            Encoding::Number => values.number().map(drop),
            Encoding::Text => values.skip_text(),
            Encoding::Fields if of_type.fields.is_empty() || depth == MAX_DEPTH => {
                Err(Fault::Damaged)
            }
            Encoding::Fields => {
                of_type.fields.iter().try_for_each(|it| self.skip_field(values, it, depth + 1))
            }
        }
    }
}

impl<const N: usize> Reader<'_, N> {
    /// Reads one value, and returns the numbers or keys in the wanted fields. One that the type lacks is 0.
    #[inline]
    pub fn read(&self, values: &mut Values<'_>) -> Parsed<[u64; N]> {
        let mut numbers = [0; N];
        for &(field, place) in &self.fields {
            match place {
                Some(place) => numbers[place] = values.number()?,
                None if field.is_number => drop(values.number()?),
                None => self.schema.skip_field(values, field, 0)?,
            }
        }
        if self.fields.is_empty() { Err(Fault::Damaged) } else { Ok(numbers) }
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
