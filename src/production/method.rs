//! A method as a log of compiles names it.

/// The line that starts a compile has no descriptor, so it tells overloads apart by their size alone.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct LoggedMethod {
    /// Spelled `java.lang.String::indexOf`.
    pub name: Box<str>,
    pub bytecode_size: u16,
}

impl LoggedMethod {
    pub fn class(&self) -> &str {
        self.name.split_once("::").map_or(&self.name, |(class, _)| class)
    }
}
