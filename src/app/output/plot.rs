//! Figures against the number of threads, as SVG: one machine's speed-up, or several machines'
//! throughput.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::app::commands::bench::compare::{Comparison, Results};
use crate::app::commands::bench::results::Timing;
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
const PANEL: (u32, u32) = (720, 420);

struct Panel {
    title: String,
    quantity: String,
    curves: Vec<Curve>,
}

struct Curve {
    name: String,
    /// The index of its colour, or `None` for the dashed ideal.
    colour: Option<usize>,
    /// By rising number of threads.
    points: Vec<(usize, f64)>,
}

/// `workloads` holds the timings of each, of which there is at least one.
pub fn speedup(machine: &str, workloads: &[Vec<Timing>]) -> Result<String> {
    let fewest = workloads[0][0].threads;
    let ideal =
        workloads[0].iter().map(|timing| (timing.threads, timing.threads as f64 / fewest as f64));
    let mut curves = vec![Curve { name: "ideal".into(), colour: None, points: ideal.collect() }];
    for (index, timings) in workloads.iter().enumerate() {
        let points = timings.iter().map(|timing| (timing.threads, timing.speedup)).collect();
        let name = format!(
            "{}: {:.2}×",
            excerpt(timings[0].workload.as_bytes()),
            timings[timings.len() - 1].speedup
        );
        curves.push(Curve { name, colour: Some(index), points });
    }
    let quantity = format!("speed-up over {}", counted(fewest, "thread"));
    svg(&[Panel { title: format!("fishking on {machine}"), quantity, curves }])
}

/// A panel for each workload, with a line for each machine.
pub fn throughput(all: &[Results], comparisons: &[Comparison]) -> Result<String> {
    let panel = |Comparison { title, rows }: &Comparison| {
        let curve = |(index, timings): &(usize, Vec<&Timing>)| Curve {
            name: excerpt(all[*index].name.as_bytes()),
            colour: Some(*index),
            points: timings
                .iter()
                .map(|timing| (timing.threads, timing.megabytes_per_second))
                .collect(),
        };
        Panel {
            title: title.clone(),
            quantity: "MB/s".into(),
            curves: rows.iter().map(curve).collect(),
        }
    };
    svg(&comparisons.iter().map(panel).collect::<Vec<_>>())
}

fn svg(panels: &[Panel]) -> Result<String> {
    let mut text = String::new();
    let mut draw_all = || -> std::result::Result<(), Box<dyn std::error::Error>> {
        let page = SVGBackend::with_string(&mut text, (PANEL.0, PANEL.1 * panels.len() as u32))
            .into_drawing_area();
        page.fill(&WHITE)?;
        for (panel, area) in panels.iter().zip(page.split_evenly((panels.len(), 1))) {
            draw(panel, &area)?;
        }
        Ok(page.present()?)
    };
    draw_all()
        .map_err(|cause| Fault::new(ErrorKind::Write, format!("cannot draw the plot: {cause}")))?;
    Ok(text)
}

/// Thread counts double, so each doubling gets the same width. Two cores and 64 then share a plot.
fn draw(
    panel: &Panel,
    area: &DrawingArea<SVGBackend, Shift>,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let across = |threads: usize| (threads as f64).log2();
    let points = || panel.curves.iter().flat_map(|curve| &curve.points);
    let (left, right) = points().fold((f64::MAX, 0.0_f64), |(left, right), point| {
        (left.min(across(point.0)), right.max(across(point.0)))
    });
    let top = points().map(|point| point.1).fold(0.0, f64::max);
    let right = right.ceil().max(left.floor() + 1.0) + 0.1;
    let left = left.floor() - 0.1;
    let mut chart = ChartBuilder::on(area)
        .caption(escape(&panel.title), (FONT, 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(72)
        .build_cartesian_2d(left..right, 0.0..1.15 * top)?;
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

    for Curve { name, colour, points } in &panel.curves {
        let points: Vec<(f64, f64)> =
            points.iter().map(|&(threads, value)| (across(threads), value)).collect();
        let style =
            colour.map_or(GREY.into(), |index| COLOURS[index % COLOURS.len()].stroke_width(2));
        let series = if colour.is_some() {
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, style.filled())))?;
            chart.draw_series(LineSeries::new(points, style))?
        } else {
            chart.draw_series(DashedLineSeries::new(points, 6, 5, style))?
        };
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 16))
        .background_style(WHITE.mix(0.8))
        .draw()?)
}
