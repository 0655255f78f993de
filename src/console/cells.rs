//! Formats CSV cells, and makes users' text safe to open in a spreadsheet.

use std::fmt;

use super::report::Kind;
use crate::solver::escape::escape;

/// Escapes text so that a spreadsheet does not treat it as a formula.
pub fn spreadsheet(text: &str) -> String {
    let text = escape(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.into_owned() }
}

pub fn or_blank(value: Option<impl fmt::Display>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// Formats the cell of the `warning` column.
pub fn kinds(warning_kinds: &[Kind]) -> String {
    warning_kinds.iter().map(|kind| kind.name).collect::<Vec<_>>().join(" ")
}

/// Without this mark at the start, Excel reads a table in the system's code page, which garbles
/// Hangul.
pub const BOM: &str = "\u{feff}";

/// Appends a line of CSV, with every cell escaped.
pub fn write_csv_row(text: &mut Vec<u8>, cells: impl IntoIterator<Item = impl fmt::Display>) {
    let mut builder = csv::WriterBuilder::new();
    builder.terminator(csv::Terminator::CRLF).buffer_capacity(256);
    // Writing to memory cannot fail.
    let _ = builder
        .from_writer(text)
        .write_record(cells.into_iter().map(|cell| spreadsheet(&cell.to_string())));
}
