//! Saved benchmarks side by side, as Markdown tables.

use std::collections::BTreeSet;

use crate::app::commands::bench::compare::{Comparison, Results};
use crate::app::commands::bench::results::Timing;
use crate::app::problem::markup::markdown;

/// The lines of a Markdown table of the machines, and of one for each workload.
pub fn tables(all: &[Results], comparisons: &[Comparison]) -> Vec<String> {
    let mut machines = vec![
        ["Machine", "Processor", "Cores", "Memory", "Vectors", "OS", "Date"]
            .map(String::from)
            .to_vec(),
    ];
    for Results { name, machine, .. } in all {
        let cores = match machine.physical_cores {
            Some(physical) if physical < machine.cores => {
                format!("{physical} ({} threads)", machine.cores)
            }
            _ => machine.cores.to_string(),
        };
        let memory = machine
            .memory_bytes
            .map(|bytes| format!("{:.0} GiB", bytes as f64 / f64::from(1 << 30)));
        let date: String = machine.date.as_deref().unwrap_or_default().chars().take(10).collect();
        let cells = [
            name,
            &machine.processor,
            &cores,
            &memory.unwrap_or_default(),
            &machine.vectors,
            &machine.os,
            &date,
        ];
        machines.push(cells.map(|cell| markdown(cell)).to_vec());
    }
    let mut lines = table(&machines, "---");
    for Comparison { title, rows } in comparisons {
        let counts: BTreeSet<usize> =
            rows.iter().flat_map(|(_, timings)| timings).map(|timing| timing.threads).collect();
        let mut cells = vec![vec!["Threads".to_owned()]];
        cells[0].extend(rows.iter().map(|(index, _)| markdown(&all[*index].name)));
        for threads in counts {
            let cell = |(_, timings): &(usize, Vec<&Timing>)| {
                timings
                    .iter()
                    .find(|timing| timing.threads == threads)
                    .map_or(String::new(), |timing| rate(timing))
            };
            cells.push([threads.to_string()].into_iter().chain(rows.iter().map(cell)).collect());
        }
        let best = |timings: &[&Timing]| {
            timings.iter().map(|timing| timing.megabytes_per_second).fold(0.0, f64::max)
        };
        let ratios =
            rows.iter().map(|(_, timings)| format!("{:.2}×", best(timings) / best(&rows[0].1)));
        cells.push(["Best".to_owned()].into_iter().chain(ratios).collect());
        lines.extend([String::new(), format!("MB/s on {}:", markdown(title)), String::new()]);
        lines.extend(table(&cells, "--:"));
    }
    if comparisons
        .iter()
        .flat_map(|comparison| &comparison.rows)
        .flat_map(|(_, timings)| timings)
        .any(|timing| is_doubtful(timing))
    {
        lines
            .extend([String::new(), "A figure with ? comes from noisy or very short runs.".into()]);
    }
    lines
}

fn is_doubtful(timing: &Timing) -> bool {
    timing.noisy || timing.too_short
}

fn rate(timing: &Timing) -> String {
    let rate = timing.megabytes_per_second;
    let mark = if is_doubtful(timing) { "?" } else { "" };
    format!("{mark}{rate:.*}", if rate < 100.0 { 2 } else { 0 })
}

/// Padded, so that it reads as a table in a terminal too. `rule` says how its columns are aligned.
fn table(rows: &[Vec<String>], rule: &str) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0).max(3)
    };
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let alignment =
        if rule.ends_with(':') { console::Alignment::Right } else { console::Alignment::Left };
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| console::pad_str(cell, width, alignment, None))
            .collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, line(&widths.iter().map(|&width| format!("{rule:->width$}")).collect()));
    lines
}
