//! `fishking bench --compare`

use std::path::{Path, PathBuf};

use crate::app::commands::bench::compare;
use crate::app::files::write::output::{OutputFile, OutputKind};
use crate::app::output::console::Console;
use crate::app::output::json::Object;
use crate::app::output::{comparison, plot};
use crate::app::report::{Fault, Result, Sink, path_text};

pub fn run(console: &Console, files: &[PathBuf], plot: Option<&Path>) -> Result<()> {
    let plot = plot
        .map(|path| OutputFile::new(path, OutputKind::Svg, files.iter().map(PathBuf::as_path)))
        .transpose()?;
    let mut all = Vec::new();
    for file in files {
        match compare::read(file) {
            Ok(results) => all.extend(results),
            Err(error) => console.error(&error),
        }
    }
    if all.is_empty() {
        return Ok(());
    }
    compare::make_names_unique(&mut all);
    let comparisons = compare::compare(&all, console);
    if comparisons.is_empty() {
        return Err(Fault::usage("these results share no workload of the same name and size"));
    }
    if console.is_json() {
        for results in &all {
            if let Some(score) = results.score() {
                let path = Some(path_text(&results.path));
                console.print_json(&Object::Score { path, label: Some(&results.name), score });
            }
        }
        for (index, timings) in comparisons.iter().flat_map(|comparison| &comparison.rows) {
            for timing in timings {
                console.print_json(&Object::Comparison {
                    path: path_text(&all[*index].path),
                    label: &all[*index].name,
                    workload: &timing.workload,
                    threads: timing.threads,
                    files_per_second: timing.files_per_second,
                    megabytes_per_second: timing.megabytes_per_second,
                    version: &all[*index].machine.version,
                    engine: &timing.engine,
                    vectors: &all[*index].machine.vectors,
                });
            }
        }
    } else {
        console.print_lines(comparison::tables(&all, &comparisons));
    }
    console.flush();
    plot.map_or(Ok(()), |output| output.write(plot::throughput(&all, &comparisons)?.as_bytes()))
}
