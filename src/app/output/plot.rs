//! Figures against the number of threads, as SVG: one machine's speed-up, or several machines'
//! throughput.

use std::borrow::Borrow;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::timings::{cores_of, description};
use crate::app::commands::bench::compare::{Comparison, Results};
use crate::app::commands::bench::results::{Machine, Timing};
use crate::app::commands::bench::statistics::{interval, sorted};
use crate::app::report::{Fault, Result};
use crate::error::ErrorKind;
use crate::escape::{counted, escape, excerpt};

/// The Okabe–Ito colours, which stay apart for colour-blind readers.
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
const WIDTH: u32 = 720;
/// The heights of a panel's parts. The legend is below the chart, where it can hide nothing.
const TITLE_HEIGHT: u32 = 56;
const CHART_HEIGHT: u32 = 380;
const LEGEND_LINE: u32 = 22;
const TITLE_CHARS: usize = 64;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

struct Panel {
    title: String,
    subtitle: String,
    quantity: String,
    curves: Vec<Curve>,
}

struct Curve {
    name: String,
    /// The index of its colour, or `None` for the dashed ideal.
    colour: Option<usize>,
    /// By rising number of threads.
    points: Vec<Point>,
}

/// A value with the ends of its error bar.
struct Point {
    threads: usize,
    value: f64,
    low: f64,
    high: f64,
}

impl Point {
    /// For a value that falls as the time rises. With too few runs for an interval, the bar spans
    /// them all.
    fn of(timing: &Timing, value: f64) -> Point {
        let median = timing.median_seconds;
        let seconds = sorted(&timing.seconds);
        let range = [seconds.first(), seconds.last()].map(|end| end.copied().unwrap_or(median));
        let [fastest, slowest] = interval(&seconds).unwrap_or(range);
        let low = value * median / slowest;
        let high = value * median / fastest;
        Point { threads: timing.threads, value, low, high }
    }
}

fn legend_name(name: &str, mut timings: impl Iterator<Item = impl Borrow<Timing>>) -> String {
    let is_doubtful = timings.any(|timing| timing.borrow().is_doubtful());
    format!("{name}{}", if is_doubtful { " (doubtful)" } else { "" })
}

/// `workloads` holds the timings of each, of which there is at least one.
pub fn speedup(machine: &Machine, workloads: &[Vec<Timing>]) -> Result<String> {
    let fewest = workloads[0][0].threads;
    let ideal = |timing: &Timing| {
        let value = timing.threads as f64 / fewest as f64;
        Point { threads: timing.threads, value, low: value, high: value }
    };
    let points = workloads[0].iter().map(ideal).collect();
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
    let quantity = format!("speed-up over {}", counted(fewest, "thread"));
    svg(&[Panel { title, subtitle: description(machine), quantity, curves }])
}

/// A panel for each workload, with a line for each machine.
pub fn throughput(all: &[Results], comparisons: &[Comparison]) -> Result<String> {
    let mut panels = Vec::new();
    for Comparison { title, rows } in comparisons {
        let mut curves = Vec::new();
        for (index, timings) in rows {
            let Results { name, machine, .. } = &all[*index];
            let name = format!("{}, {}", excerpt(name.as_bytes()), cores_of(machine));
            let point = |timing: &&Timing| Point::of(timing, timing.megabytes_per_second);
            curves.push(Curve {
                name: legend_name(&name, timings.iter().copied()),
                colour: Some(*index),
                points: timings.iter().map(point).collect(),
            });
        }
        let subtitle = "Bars show the 95% interval of each median".into();
        panels.push(Panel { title: title.clone(), subtitle, quantity: "MB/s".into(), curves });
    }
    svg(&panels)
}

fn svg(panels: &[Panel]) -> Result<String> {
    let legend_lines = panels.iter().map(|panel| panel.curves.len() as u32).max().unwrap_or(0);
    let height = TITLE_HEIGHT + CHART_HEIGHT + LEGEND_LINE * (legend_lines + 1);
    let mut text = String::new();
    let mut draw_all = || -> Drawn {
        let size = (WIDTH, height * panels.len() as u32);
        let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
        page.fill(&WHITE)?;
        for (panel, area) in panels.iter().zip(page.split_evenly((panels.len(), 1))) {
            let (top, rest) = area.split_vertically(TITLE_HEIGHT);
            let (chart, legend) = rest.split_vertically(CHART_HEIGHT);
            let title = console::truncate_str(&panel.title, TITLE_CHARS, "…");
            top.draw(&Text::new(title, (16, 12), (FONT, 22)))?;
            top.draw(&Text::new(panel.subtitle.as_str(), (16, 38), (FONT, 15)))?;
            draw_chart(panel, &chart)?;
            draw_legend(&panel.curves, &legend)?;
        }
        Ok(page.present()?)
    };
    draw_all()
        .map_err(|cause| Fault::new(ErrorKind::Write, format!("cannot draw the plot: {cause}")))?;
    Ok(text)
}

fn style_of(curve: &Curve) -> ShapeStyle {
    curve.colour.map_or(GREY.into(), |index| COLOURS[index % COLOURS.len()].stroke_width(2))
}

/// Thread counts double, so each doubling gets the same width. Two cores and 64 then share a plot.
fn draw_chart(panel: &Panel, area: &Area) -> Drawn {
    let across = |point: &Point| (point.threads as f64).log2();
    let points = || panel.curves.iter().flat_map(|curve| &curve.points);
    let left = points().map(across).fold(f64::MAX, f64::min).floor();
    let right = points().map(across).fold(left + 1.0, f64::max).ceil();
    let top = points().map(|point| point.high.max(point.value)).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(72)
        .build_cartesian_2d(left - 0.1..right + 0.1, 0.0..1.05 * top)?;
    let doublings_only = |x: &f64| {
        if (x - x.round()).abs() < 1e-6 { format!("{:.0}", x.exp2()) } else { String::new() }
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .x_labels((right - left) as usize + 2)
        .x_label_formatter(&doublings_only)
        .y_label_formatter(&|y| format!("{y:.*}", if top < 10.0 { 1 } else { 0 }))
        .x_desc("threads")
        .y_desc(&panel.quantity)
        .label_style((FONT, 16))
        .draw()?;

    for curve in &panel.curves {
        let style = style_of(curve);
        let line = curve.points.iter().map(|point| (across(point), point.value));
        if curve.colour.is_none() {
            chart.draw_series(DashedLineSeries::new(line, 6, 5, style))?;
            continue;
        }
        chart.draw_series(LineSeries::new(line, style))?;
        let bar = |point: &Point| {
            let thin = style.stroke_width(1).filled();
            ErrorBar::new_vertical(across(point), point.low, point.value, point.high, thin, 8)
        };
        chart.draw_series(curve.points.iter().map(bar))?;
    }
    Ok(())
}

fn draw_legend(curves: &[Curve], area: &Area) -> Drawn {
    for (curve, line) in curves.iter().zip(0..) {
        let y = line * LEGEND_LINE as i32;
        area.draw(&PathElement::new([(88, y + 7), (112, y + 7)], style_of(curve)))?;
        area.draw(&Text::new(curve.name.as_str(), (120, y), (FONT, 16)))?;
    }
    Ok(())
}
