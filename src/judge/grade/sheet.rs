//! The table of a class's grades, saved as CSV for a spreadsheet.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::Grade;
use super::class::Submission;
use crate::console::cells::{BOM, or_blank, spreadsheet, write_csv_row};
use crate::console::report::{Advice, CommandError, Result, listed, path_text};
use crate::files::read::{self, text};
use crate::files::write::output::{OutputFile, OutputKind};
use crate::runner::languages::is_source;
use crate::solver::escape::escape;

pub const FORMAT: OutputKind =
    OutputKind::HasHeadings(&["path", "language", "verdict"], "a table of grades");
const COLUMNS: [&str; 13] = [
    "path",
    "language",
    "verdict",
    "passed",
    "total",
    "first_failure",
    "seconds",
    "peak_mb",
    "cause",
    "student",
    "hint",
    "points",
    "max_points",
];

pub fn csv(grades: &[(&Submission, Grade)]) -> Vec<u8> {
    let mut sheet = Vec::from(BOM);
    write_csv_row(&mut sheet, COLUMNS);
    for (submission, grade) in grades {
        let hint = grade.hint.as_ref();
        let cause = match hint {
            Some(hint) => format!("{} First failure: {}", hint.message, grade.cause),
            None => grade.cause.clone(),
        };
        write_csv_row(
            &mut sheet,
            [
                path_cell(submission),
                or_blank(grade.language.map(|language| language.name)),
                grade.verdict.name().into(),
                grade.passed.to_string(),
                grade.total.to_string(),
                or_blank(grade.first_failure.as_ref()),
                format!("{:.3}", grade.seconds),
                format!("{:.1}", grade.peak_bytes as f64 / f64::from(1 << 20)),
                cause,
                submission.student.clone(),
                or_blank(hint.map(|hint| &hint.message)),
                or_blank(grade.score.as_ref().map(|score| score.points)),
                or_blank(grade.score.as_ref().map(|score| score.max_points)),
            ],
        );
    }
    sheet
}

/// Converts a path to NFC. Excel would show a Hangul name from macOS, which is in NFD, as separate
/// letters.
fn path_cell(submission: &Submission) -> String {
    path_text(&submission.entry.path).nfc().collect()
}

/// Fails if the existing table has a column or a student that a table of `graded` would lack.
pub fn check_nothing_is_lost(file: &OutputFile, graded: &[&Submission]) -> Result<()> {
    let Some(old) = file.at_risk(b"") else { return Ok(()) };
    let bytes = text::to_utf8(&read::read_any(&old)?).map_err(|error| error.in_file(&old.path))?;
    let mut reader = csv::ReaderBuilder::new();
    let mut rows: Vec<Vec<String>> = Vec::new();
    for record in reader.has_headers(false).flexible(true).from_reader(&*bytes).byte_records() {
        let record = record.map_err(|cause| CommandError::reading(&old.path, &cause.into()))?;
        rows.push(record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect());
    }
    let Some((headings, rows)) = rows.split_first() else { return Ok(()) };
    let refuse = |what: &str, names: Vec<String>| {
        let names = listed(names.iter().map(|name| escape(name)), 5);
        let reason = format!("this run would not write {what} {names}");
        Err(file.refusal(&reason).with_advice(Advice::FORCE))
    };

    let width = rows.iter().map(Vec::len).fold(headings.len(), usize::max);
    let mut lost = Vec::new();
    for column in 0..width {
        let heading = cell(headings, Some(column));
        let is_used = rows.iter().any(|row| !cell(row, Some(column)).is_empty());
        if heading.is_empty() && is_used {
            lost.push(format!("number {}", column + 1));
        } else if !heading.is_empty() && !COLUMNS.contains(&heading) {
            lost.push(format!("`{heading}`"));
        }
    }
    if !lost.is_empty() {
        return refuse("its column", lost);
    }

    let path_column = headings.iter().position(|heading| heading == "path");
    let student_column = headings.iter().position(|heading| heading == "student");
    let paths: HashSet<String> = graded.iter().map(|own| spreadsheet(&path_cell(own))).collect();
    let students: HashSet<String> = graded.iter().map(|own| spreadsheet(&own.student)).collect();
    for row in rows.iter().filter(|row| row.iter().any(|cell| !cell.is_empty())) {
        let path = cell(row, path_column);
        let student = cell(row, student_column);
        // A name such as `main.py` identifies nobody if several rows have it.
        let is_shared_file_name = is_source(student.as_ref())
            && rows.iter().filter(|other| cell(other, student_column) == student).count() > 1;
        if !paths.contains(path) && (is_shared_file_name || !students.contains(student)) {
            lost.push(if student.is_empty() { path } else { student }.to_owned());
        }
    }
    if lost.is_empty() { Ok(()) } else { refuse("its row for", lost) }
}

fn cell(row: &[String], column: Option<usize>) -> &str {
    column.and_then(|column| row.get(column)).map_or("", String::as_str)
}
