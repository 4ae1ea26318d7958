//! JSON laid out for people and for line diffs: nested to a depth, then one value a line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::printable::{is_plain_ascii, is_unprintable};

/// Containers deeper than `depth`, and arrays of numbers, stay on one line.
pub(crate) fn write(mut out: impl Write, value: &impl Serialize, depth: usize) -> io::Result<()> {
    let layout = Lines { max_depth: depth, depth: 0, pending_element: None, is_broken: false };
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, layout))?;
    out.write_all(b"\n")
}

pub(crate) fn to_string(value: &impl Serialize, depth: usize) -> String {
    let mut json = Vec::new();
    write(&mut json, value, depth).expect("a Vec takes any bytes");
    String::from_utf8(json).expect("JSON is UTF-8")
}

struct Lines {
    max_depth: usize,
    depth: usize,
    /// An array element has begun, and its kind will decide on a line break. Holds whether it is the first.
    pending_element: Option<bool>,
    /// Whether the innermost container spans lines.
    is_broken: bool,
}

impl Lines {
    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        const INDENTED: &[u8] = b"\n                ";
        out.write_all(&INDENTED[..INDENTED.len().min(1 + 2 * self.depth)])
    }

    fn separate<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        first: bool,
        may_break: bool,
    ) -> io::Result<()> {
        if may_break && self.depth <= self.max_depth {
            self.is_broken = true;
            self.new_line(out)
        } else if first {
            Ok(())
        } else {
            out.write_all(b" ")
        }
    }

    fn begin_value<W: ?Sized + Write>(&mut self, out: &mut W, may_break: bool) -> io::Result<()> {
        self.pending_element.take().map_or(Ok(()), |first| self.separate(out, first, may_break))
    }

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        self.begin_value(out, true)?;
        self.depth += 1;
        self.is_broken = false;
        out.write_all(&[bracket])
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        self.depth -= 1;
        if self.is_broken {
            self.new_line(out)?;
        }
        self.is_broken = self.depth <= self.max_depth;
        out.write_all(&[bracket])
    }
}

impl Formatter for Lines {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'[')
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'{')
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.pending_element = Some(first);
        if first { Ok(()) } else { out.write_all(b",") }
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.pending_element = None;
        Ok(())
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        self.separate(out, first, true)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_u8<W: ?Sized + Write>(&mut self, out: &mut W, level: u8) -> io::Result<()> {
        self.begin_value(out, false)?;
        self.write_u32(out, level.into())
    }

    fn begin_string<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_value(out, true)?;
        out.write_all(b"\"")
    }

    /// JSON lets DEL and the C1 controls through, and a terminal would act on them.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if is_plain_ascii(fragment) || !fragment.contains(is_unprintable) {
            return out.write_all(fragment.as_bytes());
        }
        write!(out, "{}", super::printable::Printable(fragment))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn breaks_lines_down_to_the_depth_and_parses_back() {
        let value = json!({ "a": [{ "b": ["\u{9b}\x1b", {}] }, []], "c": [] });
        let mut text = Vec::new();
        super::write(&mut text, &value, 2).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert_eq!(
            text,
            "{\n  \"a\": [\n    {\"b\": [\"\\u009b\\u001b\", {}]},\n    []\n  ],\n  \"c\": []\n}\n"
        );
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), value);
    }
}
