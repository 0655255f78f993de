//! Speed-up against the ideal line, as SVG.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::statistics::Scaling;
use crate::error::{Error, ErrorKind, Result};
use crate::escape::{escape, excerpt};

/// Blue and vermilion, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const GREY: RGBColor = RGBColor(130, 130, 130);
const FONT: &str = "sans-serif";

pub struct Curve {
    pub workload: String,
    /// By rising number of threads.
    pub points: Vec<(usize, Scaling)>,
}

pub fn svg(machine: &str, curves: &[Curve]) -> Result<String> {
    let mut text = String::new();
    draw(&mut text, machine, curves)
        .map_err(|cause| Error::new(ErrorKind::Write, format!("cannot draw the plot: {cause}")))?;
    Ok(text)
}

fn draw(
    text: &mut String,
    machine: &str,
    curves: &[Curve],
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let counts = curves.first().map_or(&[][..], |curve| &curve.points);
    let ideal: Vec<(f64, f64)> =
        counts.iter().map(|&(threads, scaling)| (threads as f64, scaling.ideal)).collect();
    let (fewest, most) =
        (counts.first().map_or(1, |point| point.0), counts.last().map_or(1, |point| point.0));
    let all = curves.iter().flat_map(|curve| &curve.points);
    let top = all.fold(1.0_f64, |top, (_, scaling)| top.max(scaling.speedup).max(scaling.ideal));
    let margin = 0.1 * (most - fewest).max(1) as f64;

    let area = SVGBackend::with_string(text, (680, 440)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("fishking on {}", escape(machine)), (FONT, 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(fewest as f64 - margin..most as f64 + margin, 0.0..1.1 * top)?;
    let whole_only = |threads: &f64| {
        if (threads - threads.round()).abs() < 1e-6 {
            format!("{threads:.0}")
        } else {
            String::new()
        }
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .x_labels((most - fewest + 2).min(12))
        .x_label_formatter(&whole_only)
        .x_desc("threads")
        .y_desc(format!("speed-up over {}", crate::escape::counted(fewest, "thread")))
        .label_style((FONT, 16))
        .draw()?;

    let key = |style: ShapeStyle| {
        move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 20, y)], style)
    };
    chart
        .draw_series(DashedLineSeries::new(ideal, 6, 5, GREY.into()))?
        .label("ideal")
        .legend(key(GREY.into()));
    for (row, (curve, colour)) in (0..).zip(curves.iter().zip(COLOURS.into_iter().cycle())) {
        let points: Vec<(f64, f64)> = curve
            .points
            .iter()
            .map(|&(threads, scaling)| (threads as f64, scaling.speedup))
            .collect();
        let line = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points.clone(), line))?
            .label(excerpt(curve.workload.as_bytes()))
            .legend(key(line));
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, colour.filled())))?;
        // The first curve is labelled above its end and the second below, in case they end together.
        let style = (FONT, 16).into_font().color(&colour).pos(Pos::new(HPos::Left, VPos::Center));
        let label = |&end: &(f64, f64)| {
            EmptyElement::at(end)
                + Text::new(format!("{:.2}×", end.1), (8, 14 * row - 7), style.clone())
        };
        chart.draw_series(points.last().map(label))?;
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 16))
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
