//! Prints the results of `solve`: one row per case, as text, JSON or CSV.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;

use ::console::{Alignment, measure_text_width, pad_str};

use super::print_stats;
use super::stats::SetStats;
use crate::answers::json::{Object, StatsKeys};
use crate::batch::answer_file::FileResult;
use crate::batch::solving::{CaseHeader, CaseStats, Solved};
use crate::batch::warnings::warning_kinds_of;
use crate::console::cells::{kinds, or_blank, write_csv_row};
use crate::console::report::{path_text, show_path};
use crate::console::{Console, Format};
use crate::files::Entry;
use crate::files::write::atomic::Written;
use crate::solver::hardware::memory::reserve;

const STATS_COLUMNS: [&str; 5] = ["caught", "eaten", "survivors", "moves", "duplicate_of"];

pub fn columns(has_stats: bool) -> Vec<&'static str> {
    let mut columns = vec!["path", "case", "rows", "cols", "sharks", "answer", "error"];
    if has_stats {
        columns.extend(STATS_COLUMNS);
    }
    columns.push("warning");
    columns
}

/// The rows for some cases of `inputs[index]`.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub inputs: &'a [Entry],
    pub index: usize,
    pub first_case: usize,
    pub solved: &'a Solved,
    /// The answer file, if the run writes one.
    pub file: Option<&'a FileResult<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(inputs: &'a [Entry], index: usize, solved: &'a Solved) -> Self {
        Rows { inputs, index, first_case: 1, solved, file: None }
    }

    fn path(&self) -> &'a Path {
        &self.inputs[self.index].path
    }

    /// Formats the rows. Without stats they do not depend on other rows, so any thread can do this.
    pub fn format(self, console: &Console) -> Vec<u8> {
        let mut text = Vec::new();
        let answers = &self.solved.answers;
        if console.format != Format::Text {
            for (offset, answer) in answers.iter().enumerate() {
                self.write_record(&mut text, console, offset, answer, None);
            }
            return text;
        }
        let path = show_path(self.path());
        reserve(&mut text, answers.text().len() + answers.count() * (1 + path.len()));
        for answer in answers.text().split_ascii_whitespace() {
            for part in [answer, "\t", &path, "\n"] {
                text.extend_from_slice(part.as_bytes());
            }
        }
        text
    }

    /// Appends one case as JSON or CSV.
    fn write_record(
        self,
        text: &mut Vec<u8>,
        console: &Console,
        offset: usize,
        answer: u64,
        stats: Option<StatsKeys>,
    ) {
        let Rows { solved, file, .. } = self;
        let path = path_text(self.path());
        let case = self.first_case + offset;
        let header = solved.headers[offset];
        // Reserving the space first turns a lack of memory into an error instead of an abort.
        reserve(text, 256 + path.len());
        if console.is_json() {
            let answer_path = file.map(|file| path_text(file.path));
            let status = file.map(|file| file.written.name());
            let object = Object::Answer { path, case, answer, header, stats, answer_path, status };
            return console.format_json(text, &object);
        }
        let error = match file {
            Some(FileResult { written: Written::Kept(reason), .. }) => reason.message.as_str(),
            _ => "",
        };
        let CaseHeader { rows, cols, sharks, .. } = header;
        let stats = stats.map(|stats| stats_cells(&stats));
        let warning = kinds(&warning_kinds_of(solved, offset, file.is_some()));
        let mut cells: Vec<&dyn Display> =
            vec![&path, &case, &rows, &cols, &sharks, &answer, &error];
        cells.extend(stats.iter().flatten().map(|cell| cell as &dyn Display));
        cells.push(&warning);
        write_csv_row(text, cells);
    }
}

fn stats_cells(stats: &StatsKeys) -> [String; 5] {
    let StatsKeys { caught, eaten, survivors, moves, duplicate_of } = stats;
    let first = or_blank(duplicate_of.as_ref());
    [caught.to_string(), eaten.to_string(), survivors.to_string(), moves.to_string(), first]
}

/// The table of `--stats`. Its rows must be added in input order.
pub struct StatsTable<'a> {
    console: &'a Console,
    survey: SetStats,
    /// On a terminal the columns are aligned under a heading. Elsewhere they are separated by tabs.
    is_lined_up: bool,
    path_width: Option<usize>,
}

impl<'a> StatsTable<'a> {
    pub fn new(console: &'a Console) -> Self {
        let is_lined_up = std::io::stdout().is_terminal();
        StatsTable { console, survey: SetStats::default(), is_lined_up, path_width: None }
    }

    pub fn print(&mut self, rows: Rows) {
        let Rows { inputs, index, first_case, solved, .. } = rows;
        let mut text = Vec::new();
        for (offset, (answer, &stats)) in solved.answers.iter().zip(&solved.stats).enumerate() {
            let first = self.survey.add(inputs, index, first_case + offset, answer, stats);
            let CaseStats { caught, eaten, survivors, moves, .. } = stats;
            let name = if self.console.format == Format::Text { show_path } else { path_text };
            let duplicate_of = first.map(|first| name(&first.path));
            let stats = StatsKeys { caught, eaten, survivors, moves, duplicate_of };
            text.clear();
            if self.console.format == Format::Text {
                self.write_text(&mut text, rows, answer, &stats);
            } else {
                rows.write_record(&mut text, self.console, offset, answer, Some(stats));
            }
            self.console.print_bytes(&text);
        }
    }

    fn write_text(&mut self, text: &mut Vec<u8>, rows: Rows, answer: u64, stats: &StatsKeys) {
        let path = show_path(rows.path());
        let cells = stats_cells(stats);
        if !self.is_lined_up {
            let _ = writeln!(text, "{answer}\t{path}\t{}", cells.join("\t"));
            return;
        }
        let is_first = self.path_width.is_none();
        let width = *self.path_width.get_or_insert_with(|| {
            let widths =
                rows.inputs.iter().map(|input| measure_text_width(&show_path(&input.path)));
            widths.fold("path".len(), usize::max)
        });
        let mut write_line = |answer: &dyn Display, path: &str, cells: [&str; 5]| {
            let [caught, eaten, survivors, moves, first] = cells;
            let path = pad_str(path, width, Alignment::Left, None);
            let counts = format!("{caught:>6} {eaten:>8} {survivors:>9} {moves:>10}  {first}");
            let _ = writeln!(text, "{answer:>9}  {path}  {}", counts.trim_end());
        };
        if is_first {
            write_line(&"answer", "path", STATS_COLUMNS);
        }
        write_line(&answer, &path, cells.each_ref().map(String::as_str));
    }

    /// Prints a summary, if there were several cases.
    pub fn finish(self) {
        if self.survey.cases > 1 {
            self.console.remark(format_args!("{}", print_stats::lines(&self.survey).join("\n")));
        }
    }
}
