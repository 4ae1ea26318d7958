//! Tables for a terminal.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::printable::Printable;
use super::terminal::{Page, wrapped};

/// A wider cell pushes its own row aside instead of every row.
const MAX_COLUMN_WIDTH: usize = 72;
/// A last cell is neither wrapped nor shortened into less room than this.
const MIN_ROOM: usize = 24;

/// How a column is aligned, and its title.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Left(&'static str),
    Right(&'static str),
    /// A last column of names. In a short answer they are shortened to fit the line.
    Name(&'static str),
    /// Its cells are left out.
    Hidden,
}

impl Column {
    pub fn only_if(self, is_shown: bool) -> Self {
        if is_shown { self } else { Self::Hidden }
    }
}

/// Makes the cells of a row.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*] };
}
pub(crate) use row;

impl Page {
    /// A table of the first items. Nothing at all, if there are none.
    pub(crate) fn table<T, const N: usize>(
        &mut self,
        columns: [Column; N],
        items: &[T],
        mut cells: impl FnMut(&T) -> [String; N],
    ) {
        self.table_of_groups(columns, items, |item| [cells(item)]);
    }

    /// As `table`, where an item takes several rows.
    pub(crate) fn table_of_groups<T, Rows, const N: usize>(
        &mut self,
        columns: [Column; N],
        items: &[T],
        rows: impl FnMut(&T) -> Rows,
    ) where
        Rows: IntoIterator<Item = [String; N]>,
    {
        self.whole_table(columns, items.iter().take(self.limit()).flat_map(rows));
        self.count_the_rest(items.len());
    }

    /// A table that is never cut. If no column has a title, it has no line of titles.
    pub(crate) fn whole_table<const N: usize>(
        &mut self,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<_> =
            rows.into_iter().map(|row| row.map(|cell| Printable(&cell).to_string())).collect();
        if rows.is_empty() {
            return;
        }
        let titles = columns.map(|column| match column {
            Column::Left(title) | Column::Right(title) | Column::Name(title) => title.to_owned(),
            Column::Hidden => String::new(),
        });
        let widths: [usize; N] = std::array::from_fn(|column| {
            let widths = rows.iter().chain([&titles]).map(|row| row[column].width());
            widths.filter(|&width| width <= MAX_COLUMN_WIDTH).max().unwrap_or(0)
        });
        let (line_width, is_short) = (self.room(), self.is_short());
        let lines_of = |row: &[String; N]| {
            let mut line = String::new();
            for (number, ((cell, column), width)) in (1..).zip(row.iter().zip(columns).zip(widths))
            {
                let padding = width.saturating_sub(cell.width());
                let room = line_width.saturating_sub(line.width()).max(MIN_ROOM);
                let _ = match column {
                    Column::Name(_) if is_short => write!(line, "{}", shortened(cell, room)),
                    Column::Left(_) if number == N && cell.width() > room => {
                        let start = format!("\n{:1$}", "", line.width());
                        write!(line, "{}", wrapped(cell, room, "").join(&start))
                    }
                    Column::Left(_) | Column::Name(_) => write!(line, "{cell}{:padding$}  ", ""),
                    Column::Right(_) => write!(line, "{:padding$}{cell}  ", ""),
                    Column::Hidden => Ok(()),
                };
            }
            line
        };
        self.unwrapped(|page| {
            if titles.iter().any(|title| !title.is_empty()) {
                lines_of(&titles).lines().for_each(|line| page.note(line));
            }
            rows.iter().for_each(|row| lines_of(row).lines().for_each(|line| page.line(line)));
        });
    }
}

/// A method's signature goes first, and then the start of the name, which tells least.
fn shortened(name: &str, room: usize) -> String {
    let without_signature = name
        .split_once("::")
        .and_then(|(class, rest)| Some(&name[..class.len() + 2 + rest.find('(')?]));
    let name = without_signature.filter(|_| name.width() > room).unwrap_or(name);
    if name.width() <= room {
        return name.into();
    }
    let mut width = 1;
    let fits = |&(_, c): &(usize, char)| {
        width += c.width().unwrap_or(0);
        width <= room
    };
    let start = name.char_indices().rev().take_while(fits).last().map_or(name.len(), |it| it.0);
    format!("…{}", &name[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_its_class_and_its_method() {
        let name = "com.example.Shop::order(Ljava/lang/String;)V";
        assert_eq!(shortened(name, 44), name);
        assert_eq!(shortened(name, 43), "com.example.Shop::order");
        assert_eq!(shortened(name, 15), "…le.Shop::order");
        assert_eq!(shortened("商店商店商店", 6), "…商店");
    }
}
