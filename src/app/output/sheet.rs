//! The tables that are saved as CSV for Excel: a class's grades, and the names of packed tests.

use unicode_normalization::UnicodeNormalization;

use super::cells::{BOM, or_blank, write_csv_row};
use crate::app::commands::export::packing::PackedName;
use crate::app::commands::grade::Grade;
use crate::app::commands::grade::class::Submission;
use crate::app::files::write::output::OutputKind;
use crate::app::report::path_text;

pub const FORMAT: OutputKind =
    OutputKind::StartsWith("path,language,verdict,", "a table of grades");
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
                // Excel would show a name from macOS, in NFD, as separate letters.
                path_text(&submission.entry.path).nfc().collect::<String>(),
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

pub const NAMES_FORMAT: OutputKind =
    OutputKind::StartsWith("number,file,subtask,name", "a table of tests' names");

pub fn names(names: &[PackedName]) -> Vec<u8> {
    let mut sheet = Vec::from(BOM);
    write_csv_row(&mut sheet, ["number", "file", "subtask", "name"]);
    for PackedName { number, file, subtask, name } in names {
        write_csv_row(&mut sheet, [&number.to_string(), file, subtask, name]);
    }
    sheet
}
