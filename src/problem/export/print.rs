//! Prints the results of `export`, and writes the table of test names beside the archive.

use std::path::Path;

use super::packing::{PackedName, Packing};
use crate::console::Console;
use crate::console::cells::{BOM, write_csv_row};
use crate::console::report::{Counts, Result, path_text, show_path};
use crate::files::print::count_written;
use crate::files::write::atomic::Written;
use crate::files::write::output::{OutputFile, OutputKind};
use crate::problem::json::Object;
use crate::solver::escape::counted;

/// Returns the file for the table of names, or `None` if no test had to be renamed.
pub fn names_file(packing: &Packing, zip: &Path) -> Result<Option<OutputFile>> {
    let path = zip.with_extension("names.csv");
    (!packing.names.is_empty()).then(|| OutputFile::new(&path, NAMES_FORMAT, [])).transpose()
}

pub fn report(
    console: &Console,
    packing: &Packing,
    zip: &Path,
    written: Written,
    names_file: Option<OutputFile>,
    files_read: usize,
) -> Result<()> {
    count_written(console, [&written], &mut Counts::default());
    // The table is written only if the archive on disk is the one that it describes.
    let is_in_place = !matches!(written, Written::Kept(_));
    let names_file = names_file.filter(|_| is_in_place);
    if let Some(file) = &names_file {
        file.write(&names_table(&packing.names))?;
        console.remark(format_args!("{} says which test is which", show_path(&file.path)));
    }
    for note in packing.notes.iter().filter(|_| is_in_place) {
        if packing.losses.contains(note) {
            console.say(format_args!("{note}"));
        } else {
            console.remark(format_args!("{note}"));
        }
    }
    let status = written.name();
    if console.is_json() {
        console.print_json(&Object::Archive {
            path: path_text(zip),
            judge: packing.layout.name,
            status,
            tests: packing.package.tests.len(),
            samples: packing.sample_count,
            notes: &packing.notes,
            names: &packing.names,
            names_path: names_file.as_ref().map(|file| path_text(&file.path)),
        });
    }
    let mut packed = counted(packing.package.tests.len(), "test");
    if packing.sample_count > 0 {
        packed += &format!(" and {}", counted(packing.sample_count, "sample"));
    }
    let more = format!(", {} {status} ({packed})", show_path(zip));
    console.closing_line(files_read, "file", &more);
    Ok(())
}

const NAMES_FORMAT: OutputKind =
    OutputKind::StartsWith("number,file,subtask,name", "a table of tests' names");

fn names_table(names: &[PackedName]) -> Vec<u8> {
    let mut sheet = Vec::from(BOM);
    write_csv_row(&mut sheet, ["number", "file", "subtask", "name"]);
    for PackedName { number, file, subtask, name } in names {
        write_csv_row(&mut sheet, [&number.to_string(), file, subtask, name]);
    }
    sheet
}
