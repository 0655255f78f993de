//! Prints saved benchmarks side by side, as Markdown tables.

use std::collections::BTreeSet;

use console::{Alignment, measure_text_width};

use super::compare::Comparison;
use super::json::{Object, RowKeys};
use super::print::{caches_of, cores_of, memory_of, processor_of, with_interval};
use super::results::Timing;
use super::rows::Results;
use crate::console::Console;
use crate::console::cells::or_blank;
use crate::console::report::path_text;
use crate::console::text::{escape_markdown, padded};

pub fn print(console: &Console, all: &[Results], comparisons: &[Comparison]) {
    if !console.is_json() {
        return console.print_lines(tables(all, comparisons));
    }
    for results in all {
        if let Some(score) = results.score {
            let path = path_text(&results.path);
            let pooled = score.ranked_runs();
            let row = Some(RowKeys { path, label: &results.name, pooled, rank: results.rank });
            console.print_json(&Object::Score { row, score });
        }
    }
    for (index, timings) in comparisons.iter().flat_map(|comparison| &comparison.rows) {
        let Results { name, path, machine, .. } = &all[*index];
        for timing in timings {
            console.print_json(&Object::Comparison {
                path: path_text(path),
                label: name,
                pooled: timing.pooled,
                workload: &timing.workload,
                threads: timing.threads,
                files_per_second: timing.files_per_second,
                megabytes_per_second: timing.megabytes_per_second,
                version: &machine.version,
                engine: &timing.engine,
                vectors: &machine.vectors,
            });
        }
    }
}

/// Returns the lines of the tables: the scores, the machines, and one table for each workload.
fn tables(all: &[Results], comparisons: &[Comparison]) -> Vec<String> {
    let mut lines = scores(all);
    lines.extend(machines(all));
    for Comparison { title, rows } in comparisons {
        let counts: BTreeSet<usize> =
            rows.iter().flat_map(|(_, timings)| timings).map(|timing| timing.threads).collect();
        let mut cells = vec![vec!["Threads".to_owned()]];
        cells[0].extend(rows.iter().map(|(index, _)| escape_markdown(&all[*index].name)));
        for threads in counts {
            let cell = |(_, timings): &(usize, Vec<&Timing>)| {
                or_blank(timings.iter().find(|own| own.threads == threads).map(|own| rate(own)))
            };
            cells.push([threads.to_string()].into_iter().chain(rows.iter().map(cell)).collect());
        }
        let first = fastest(&rows[0].1);
        let ratio = |(_, timings): &(usize, Vec<&Timing>)| {
            let own = fastest(timings);
            let mark = if own.is_doubtful() || first.is_doubtful() { "?" } else { "" };
            format!("{mark}{:.2}×", own.megabytes_per_second / first.megabytes_per_second)
        };
        let ratios = rows.iter().map(ratio);
        cells.push(["Best".to_owned()].into_iter().chain(ratios).collect());
        let heading = format!("MB/s on {}:", escape_markdown(title));
        lines.extend([String::new(), heading, String::new()]);
        lines.extend(table(&cells, "--:"));
    }
    let rows = comparisons.iter().flat_map(|comparison| &comparison.rows);
    if rows.flat_map(|(_, timings)| timings).any(|timing| timing.is_doubtful()) {
        let note =
            "A figure with ? comes from runs that were few, short, noisy, drifting or disturbed.";
        lines.extend([String::new(), note.into()]);
    }
    lines
}

/// Returns the fastest timing. There must be at least one.
fn fastest<'a>(timings: &[&'a Timing]) -> &'a Timing {
    let by_rate =
        |a: &&Timing, b: &&Timing| a.megabytes_per_second.total_cmp(&b.megabytes_per_second);
    timings.iter().copied().max_by(by_rate).unwrap_or(timings[0])
}

fn scores(all: &[Results]) -> Vec<String> {
    let mut rows = vec![
        [
            "Place",
            "Machine",
            "Runs",
            "Threads",
            "One thread",
            "All threads",
            "Speed-up",
            "Efficiency",
        ]
        .map(String::from)
        .to_vec(),
    ];
    for results in all {
        let Some(score) = results.score else { continue };
        let mark = if score.doubtful { "?" } else { "" };
        let cell = |figure: Option<_>| {
            figure.map_or(String::new(), |figure| format!("{mark}{}", with_interval(figure)))
        };
        rows.push(vec![
            or_blank(results.rank),
            escape_markdown(&results.marked_name(all)),
            match (score.single_runs, score.multi_runs) {
                (one @ 1.., all @ 1..) if one != all => format!("{one} and {all}"),
                _ => score.ranked_runs().to_string(),
            },
            score.threads.to_string(),
            cell(score.on_one()),
            cell(score.on_all()),
            score.speedup.map_or(String::new(), |speedup| format!("{speedup:.1}×")),
            score.efficiency.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)),
        ]);
    }
    if rows.len() == 1 {
        return Vec::new();
    }
    let mut lines =
        vec!["Score, in million sharks a second, with its 95% interval:".to_owned(), String::new()];
    lines.extend(table(&rows, "--:"));
    lines.push(String::new());
    let notes = notes_on_scores(all);
    if !notes.is_empty() {
        lines.extend(notes.iter().map(|note| format!("- {note}")));
        lines.push(String::new());
    }
    lines
}

/// Returns the notes that explain the ranks, and what each interval covers.
fn notes_on_scores(all: &[Results]) -> Vec<String> {
    /// With fewer benchmarks than this, no interval between them contains their true median 95% of
    /// the time.
    const ENOUGH_RUNS: usize = 6;
    let names = |rows: &[&Results]| {
        Vec::from_iter(rows.iter().map(|row| escape_markdown(&row.marked_name(all)))).join(" and ")
    };
    let scored: Vec<&Results> = all.iter().filter(|row| row.score.is_some()).collect();
    let ranked: Vec<&Results> = all.iter().filter(|row| row.rank.is_some()).collect();
    let mut notes = Vec::new();
    let places = Vec::from_iter(ranked.chunk_by(|a, b| (a.scale(), a.rank) == (b.scale(), b.rank)));
    for (index, rows) in places.iter().enumerate() {
        let place = or_blank(rows[0].rank);
        if rows.len() > 1 {
            let why = if rows.len() > 2 {
                "each interval overlaps another"
            } else {
                "their intervals overlap"
            };
            notes.push(format!(
                "{} cannot be told apart, since {why}, so they share place {place}.",
                names(rows)
            ));
        }
        if let Some(next) = places.get(index + 1).filter(|next| next[0].scale() == rows[0].scale())
        {
            let verb = if rows.len() > 1 { "are" } else { "is" };
            notes.push(format!(
                "{} {verb} ahead of {}, with no overlap.",
                names(rows),
                names(next)
            ));
        }
    }
    let mut note_on = |is_meant: fn(&Results) -> bool, note: &str| {
        let rows: Vec<&Results> = scored.iter().copied().filter(|row| is_meant(row)).collect();
        notes.extend((!rows.is_empty()).then(|| format!("{}: {note}.", names(&rows))));
    };
    note_on(Results::is_doubtful, "no place, since its runs were few, short, noisy or disturbed");
    note_on(
        |row| row.rank.is_none() && !row.is_doubtful(),
        "no place, for want of an interval on all threads",
    );
    note_on(
        |row| row.ranked_runs() < ENOUGH_RUNS,
        "under six runs, so differences between runs are not covered. Save more under one label",
    );
    note_on(
        |row| row.ranked_runs() >= ENOUGH_RUNS,
        "pooled, so differences between runs are covered too",
    );
    notes
}

fn machines(all: &[Results]) -> Vec<String> {
    let heads = [
        "Machine",
        "Runs",
        "Processor",
        "Cores",
        "Caches",
        "Memory",
        "OS",
        "Version",
        "Engines",
        "Vectors",
        "Date",
    ];
    let mut rows = vec![heads.map(String::from).to_vec()];
    for results in all {
        let machine = &results.machine;
        let cells = [
            &results.name,
            &results.pooled.to_string(),
            &processor_of(machine),
            &cores_of(machine),
            &caches_of(machine).join(", "),
            &memory_of(machine).unwrap_or_default(),
            &machine.os,
            &machine.version,
            &results.engines(),
            &machine.vectors,
            &machine.date.as_deref().unwrap_or_default().chars().take(10).collect(),
        ];
        rows.push(cells.map(|cell| escape_markdown(cell)).to_vec());
    }
    table(&rows, "---")
}

fn rate(timing: &Timing) -> String {
    let rate = timing.megabytes_per_second;
    let mark = if timing.is_doubtful() { "?" } else { "" };
    format!("{mark}{rate:.*}", if rate < 100.0 { 2 } else { 0 })
}

/// Formats a table, padded so that it is also readable in a terminal. `rule` gives the columns'
/// alignment.
fn table(rows: &[Vec<String>], rule: &str) -> Vec<String> {
    let alignment = if rule.ends_with(':') { Alignment::Right } else { Alignment::Left };
    let mut rows = padded(rows, 3, alignment);
    let rules = rows[0].iter().map(|heading| format!("{rule:->0$}", measure_text_width(heading)));
    rows.insert(1, rules.collect());
    rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect()
}
