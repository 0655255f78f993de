//! Draws a benchmark as an SVG: one machine's speed-up and stages, or several machines side by
//! side.

mod bars;
mod curves;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::compare::Comparison;
use super::print::description;
use super::results::{BenchScore, Machine, Timing};
use super::rows::Results;
use crate::console::report::{CommandError, Kind, Result};
use crate::solver::escape::{counted, escape, excerpt};
use curves::{Curve, Curves, Point};

/// The Okabe–Ito colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(130, 130, 130);
const FONT: &str = "sans-serif";
const WIDTH: u32 = 800;
const TITLE_HEIGHT: u32 = 64;
const TITLE_COLUMNS: usize = 70;
const SUBTITLE_COLUMNS: usize = 116;
/// The height of one row of a legend or a bar chart.
const LINE: u32 = 24;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

struct Panel<'a> {
    title: String,
    subtitle: String,
    chart: Chart<'a>,
}

enum Chart<'a> {
    Curves(Curves),
    Stages(&'a [Timing]),
    Scores(Vec<(String, BenchScore)>),
}

fn legend_name<'a>(name: &str, mut timings: impl Iterator<Item = &'a Timing>) -> String {
    let mark = if timings.any(Timing::is_doubtful) { " (doubtful)" } else { "" };
    format!("{}{mark}", console::truncate_str(name, 36, "…"))
}

/// Draws one machine's results. `workloads` has the timings of each workload, and none of its lists
/// is empty.
pub fn of_machine(
    machine: &Machine,
    workloads: &[Vec<Timing>],
    score: Option<BenchScore>,
) -> Result<String> {
    let min = workloads[0][0].threads;
    let ideal = |timing: &Timing| {
        let value = timing.threads as f64 / min as f64;
        Point { threads: timing.threads, value, low: value, high: value }
    };
    let ends = [workloads[0].first(), workloads[0].last()];
    let points = ends.into_iter().flatten().map(ideal).collect();
    let mut curves = vec![Curve { name: "ideal".into(), colour: None, points }];
    for (index, timings) in workloads.iter().enumerate() {
        let last = &timings[timings.len() - 1];
        let name = format!("{}: {:.2}×", excerpt(last.workload.as_bytes()), last.speedup);
        curves.push(Curve {
            name: legend_name(&name, timings.iter()),
            colour: Some(index),
            points: timings.iter().map(|timing| Point::of(timing, timing.speedup)).collect(),
        });
    }
    let mut title = format!("fishking {}", machine.version);
    if let Some(label) = &machine.label {
        title += &format!(" on {}", escape(label));
    }
    let quantity = format!("speed-up over {}", counted(min, "thread"));
    let chart = Chart::Curves(Curves { quantity, curves });
    let mut panels = vec![Panel { title, subtitle: description(machine), chart }];
    let name = escape(machine.label.as_ref().unwrap_or(&machine.processor));
    panels.extend(score.map(|score| Panel::of_scores(vec![(name.into(), score)])));
    for timings in workloads {
        panels.push(Panel {
            title: excerpt(timings[0].workload.as_bytes()),
            subtitle: "Where the threads' time goes".into(),
            chart: Chart::Stages(timings),
        });
    }
    svg(&panels)
}

/// Draws the scores, and then a panel for each workload, with one line per machine.
pub fn of_comparison(all: &[Results], comparisons: &[Comparison]) -> Result<String> {
    let name_of = |results: &Results| {
        let name = escape(&results.marked_name(all)).into_owned();
        let cores =
            counted(results.machine.physical_cores.unwrap_or(results.machine.cores), "core");
        // A label often includes the number of cores already.
        if name.replace('-', " ").contains(cores.trim_end_matches('s')) {
            name
        } else {
            format!("{name}, {cores}")
        }
    };
    let scores: Vec<_> =
        all.iter().filter_map(|results| Some((name_of(results), results.score?))).collect();
    let mut panels = Vec::new();
    if !scores.is_empty() {
        panels.push(Panel::of_scores(scores));
    }
    for Comparison { title, rows } in comparisons {
        let mut curves = Vec::new();
        for (index, timings) in rows {
            let point = |timing: &&Timing| Point::of(timing, timing.megabytes_per_second);
            curves.push(Curve {
                name: legend_name(&name_of(&all[*index]), timings.iter().copied()),
                colour: Some(*index),
                points: timings.iter().map(point).collect(),
            });
        }
        panels.push(Panel {
            title: title.clone(),
            subtitle: "Both axes are logarithmic. Bars show the 95% interval of each median."
                .into(),
            chart: Chart::Curves(Curves { quantity: "MB/s".into(), curves }),
        });
    }
    svg(&panels)
}

impl Panel<'_> {
    fn of_scores(scores: Vec<(String, BenchScore)>) -> Self {
        let subtitle = "Million sharks a second, with 95% intervals. A figure with ? is doubtful.";
        Panel { title: "Score".into(), subtitle: subtitle.into(), chart: Chart::Scores(scores) }
    }

    fn height(&self) -> u32 {
        let chart = match &self.chart {
            Chart::Curves(curves) => curves.height(),
            Chart::Stages(timings) => bars::height(timings.len()),
            Chart::Scores(scores) => bars::height(scores.len()),
        };
        TITLE_HEIGHT + chart + LINE / 2
    }

    fn draw(&self, area: &Area) -> Drawn {
        let (top, rest) = area.split_vertically(TITLE_HEIGHT);
        let title = console::truncate_str(&self.title, TITLE_COLUMNS, "…");
        top.draw(&Text::new(title, (16, 12), (FONT, 22)))?;
        for (line, row) in textwrap::wrap(&self.subtitle, SUBTITLE_COLUMNS).iter().zip(0..2) {
            top.draw(&Text::new(&**line, (16, 38 + 16 * row), (FONT, 15)))?;
        }
        match &self.chart {
            Chart::Curves(curves) => curves.draw(&rest),
            Chart::Stages(timings) => bars::draw_stages(timings, &rest),
            Chart::Scores(scores) => bars::draw_scores(scores, &rest),
        }
    }
}

fn svg(panels: &[Panel]) -> Result<String> {
    let mut text = String::new();
    let mut draw_all = || -> Drawn {
        let size = (WIDTH, panels.iter().map(Panel::height).sum());
        let mut page = SVGBackend::with_string(&mut text, size).into_drawing_area();
        page.fill(&WHITE)?;
        for panel in panels {
            let (own, rest) = page.split_vertically(panel.height());
            panel.draw(&own)?;
            page = rest;
        }
        Ok(page.present()?)
    };
    draw_all().map_err(|cause| {
        CommandError::new(Kind::WRITE, format!("cannot draw the plot: {cause}"))
    })?;
    Ok(text)
}
