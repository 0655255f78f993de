//! The grades as CSV that Excel opens.

use std::path::Path;

use super::cells::spreadsheet;
use crate::app::commands::grade::Grade;
use crate::app::files::write::output::OutputKind;
use crate::app::report::path_text;

pub const FORMAT: OutputKind =
    OutputKind::StartsWith("path,language,verdict,", "a table of grades");
const COLUMNS: [&str; 9] = [
    "path",
    "language",
    "verdict",
    "passed",
    "total",
    "first_failure",
    "seconds",
    "peak_mb",
    "cause",
];

pub fn csv<'a>(grades: impl Iterator<Item = (&'a Path, &'a Grade)>) -> csv::Result<Vec<u8>> {
    // Without a BOM, Excel reads UTF-8 in the system's code page, and Hangul turns to noise.
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    sheet.write_record(COLUMNS)?;
    for (path, grade) in grades {
        // Excel would show a name from macOS, in NFD, as separate letters.
        let path: String =
            unicode_normalization::UnicodeNormalization::nfc(path_text(path).as_ref()).collect();
        sheet.write_record([
            spreadsheet(&path),
            grade.language.name.into(),
            grade.verdict.name().into(),
            grade.passed.to_string(),
            grade.total.to_string(),
            spreadsheet(grade.first_failure.as_deref().unwrap_or_default()),
            format!("{:.3}", grade.seconds),
            format!("{:.1}", grade.peak_bytes as f64 / f64::from(1 << 20)),
            spreadsheet(&grade.cause),
        ])?;
    }
    sheet.into_inner().map_err(|failure| failure.into_error().into())
}
