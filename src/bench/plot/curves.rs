//! Draws a line chart of some quantity against the number of threads.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::{Area, COLOURS, Drawn, FONT, GREY, LINE, WIDTH};
use crate::bench::results::Timing;
use crate::bench::statistics::sorted;

const CHART_HEIGHT: u32 = 380;

/// The data of one line chart.
pub struct Curves {
    pub quantity: String,
    pub curves: Vec<Curve>,
}

/// One line of a chart.
pub struct Curve {
    pub name: String,
    /// The index of the line's colour, or `None` for the ideal line, which is grey.
    pub colour: Option<usize>,
    /// The points, in order of thread count.
    pub points: Vec<Point>,
}

/// A value with the ends of its error bar.
pub struct Point {
    pub threads: usize,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Point {
    /// Builds the point for a value that is inversely proportional to the time. With too few runs
    /// for an interval, the error bar spans all the runs.
    pub fn of(timing: &Timing, value: f64) -> Point {
        let median = timing.median_seconds;
        let seconds = sorted(&timing.seconds);
        let range = [seconds.first(), seconds.last()].map(|end| end.copied().unwrap_or(median));
        let [fastest, slowest] = timing.interval.unwrap_or(range);
        let low = value * median / slowest;
        let high = value * median / fastest;
        Point { threads: timing.threads, value, low, high }
    }
}

impl Curve {
    fn style(&self) -> ShapeStyle {
        self.colour.map_or(GREY.into(), |index| COLOURS[index % COLOURS.len()].stroke_width(2))
    }

    /// Whether the line is dashed. Once the colours run out, they are reused with dashes.
    fn is_dashed(&self) -> bool {
        self.colour.is_some_and(|index| index / COLOURS.len() % 2 == 1)
    }
}

/// A logarithmic axis with explicit ticks.
struct Axis {
    range: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for Axis {
    type ValueType = f64;
    type FormatOption = NoDefaultFormatting;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.range.map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.range()
    }
}

impl ValueFormatter<f64> for Axis {
    /// Formats a tick. Rounding removes the error that the logarithm introduced.
    fn format(logarithm: &f64) -> String {
        ((logarithm.exp2() * 1e6).round() / 1e6).to_string()
    }
}

/// Returns the roundest numbers of which at least four lie between `low` and `high`.
fn round_ticks(low: f64, high: f64) -> Vec<f64> {
    const STEPS: [&[f64]; 4] = [
        &[1.0],
        &[1.0, 2.0, 5.0],
        &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
        &[1.0, 1.2, 1.4, 1.6, 1.8, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0],
    ];
    let mut ticks = Vec::new();
    for steps in STEPS {
        let decades = (-12..=12).map(|power| 10_f64.powi(power));
        ticks = decades.flat_map(|decade| steps.iter().map(move |step| step * decade)).collect();
        ticks.retain(|tick| (low..=high).contains(tick));
        if ticks.len() >= 4 {
            break;
        }
    }
    ticks
}

impl Curves {
    pub fn height(&self) -> u32 {
        CHART_HEIGHT + LINE * self.curves.len().div_ceil(2) as u32
    }

    /// Draws the chart, with the legend below it so that it hides nothing.
    pub fn draw(&self, area: &Area) -> Drawn {
        let (chart, legend) = area.split_vertically(CHART_HEIGHT);
        self.draw_chart(&chart)?;
        for (curve, index) in self.curves.iter().zip(0..) {
            let x = 24 + index % 2 * (WIDTH as i32 / 2 - 16);
            let y = index / 2 * LINE as i32;
            let line = [(x, y + 6), (x + 28, y + 6)];
            let gap = if curve.is_dashed() { 5 } else { 0 };
            legend.draw(&DashedPathElement::new(line, 6, gap, curve.style()))?;
            legend.draw(&Text::new(curve.name.as_str(), (x + 36, y), (FONT, 16)))?;
        }
        Ok(())
    }

    /// Draws the lines. Each doubling has the same length on both axes, so that two cores and 128
    /// fit on one plot, and perfect scaling is a straight line.
    fn draw_chart(&self, area: &Area) -> Drawn {
        let across = |point: &Point| (point.threads as f64).log2();
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let left = points().map(across).fold(f64::MAX, f64::min).floor();
        let right = points().map(across).fold(left + 1.0, f64::max).ceil();
        let bottom = points().map(|point| point.low.log2()).fold(f64::MAX, f64::min);
        let top = points().map(|point| point.high.log2()).fold(bottom + 1.0, f64::max);
        let doublings = (left as i32..=right as i32).map(f64::from).collect();
        let ticks = round_ticks((bottom - 0.1).exp2(), (top + 0.1).exp2());
        let ticks = ticks.into_iter().map(f64::log2).collect();
        let x_axis = Axis { range: (left - 0.1..right + 0.1).into(), ticks: doublings };
        let y_axis = Axis { range: (bottom - 0.1..top + 0.1).into(), ticks };
        let mut builder = ChartBuilder::on(area);
        builder.margin(16).x_label_area_size(44).y_label_area_size(72);
        let mut chart = builder.build_cartesian_2d(x_axis, y_axis)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc("threads")
            .y_desc(&self.quantity)
            .label_style((FONT, 16))
            .draw()?;

        for curve in &self.curves {
            let style = curve.style();
            let line = curve.points.iter().map(|point| (across(point), point.value.log2()));
            if curve.is_dashed() {
                chart.draw_series(DashedLineSeries::new(line, 6, 5, style))?;
            } else {
                chart.draw_series(LineSeries::new(line, style))?;
            }
            let bar = |point: &Point| {
                let [low, value, high] = [point.low, point.value, point.high].map(f64::log2);
                let thin = style.stroke_width(1).filled();
                ErrorBar::new_vertical(across(point), low, value, high, thin, 8)
            };
            chart.draw_series(curve.points.iter().filter(|_| curve.colour.is_some()).map(bar))?;
        }
        Ok(())
    }
}
