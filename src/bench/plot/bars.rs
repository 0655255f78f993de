//! Draws bar charts: the stages at each thread count, and the scores of each machine.

use plotters::prelude::*;

use super::{Area, COLOURS, Drawn, FONT, LINE, WIDTH};
use crate::bench::results::{BenchScore, Stages, Timing};
use crate::bench::score::Figure;
use crate::solver::escape::counted;

const PALE: RGBColor = RGBColor(205, 205, 205);
/// At most this many characters of a machine's name fit before its bars.
const NAME_COLUMNS: usize = 38;

/// Returns a chart's height. Both kinds have a line of headings above their rows.
pub fn height(rows: usize) -> u32 {
    LINE * (rows as u32 + 1)
}

fn write(area: &Area, text: &str, x: i32, row: i32) -> Drawn {
    Ok(area.draw(&Text::new(text, (x, row * LINE as i32 + 4), (FONT, 15)))?)
}

fn fill(area: &Area, [left, right]: [i32; 2], row: i32, colour: RGBColor) -> Drawn {
    let top = row * LINE as i32;
    Ok(area.draw(&Rectangle::new([(left, top), (right, top + LINE as i32 - 4)], colour.filled()))?)
}

fn draw_error_bar(area: &Area, [left, right]: [i32; 2], row: i32) -> Drawn {
    let y = row * LINE as i32 + LINE as i32 / 2 - 2;
    let path =
        [(left, y - 5), (left, y + 5), (left, y), (right, y), (right, y - 5), (right, y + 5)];
    Ok(area.draw(&PathElement::new(path, BLACK))?)
}

pub fn draw_stages(timings: &[Timing], area: &Area) -> Drawn {
    const LEFT: i32 = 110;
    let colours = [COLOURS[3], COLOURS[4], COLOURS[5], COLOURS[2], PALE];
    for ((name, colour), index) in Stages::NAMES.into_iter().zip(colours).zip(0..) {
        let x = LEFT + 90 * index;
        fill(area, [x, x + 18], 0, colour)?;
        write(area, name, x + 24, 0)?;
    }
    let x_of = |share: f64| LEFT + (share * f64::from(WIDTH as i32 - LEFT - 16)).round() as i32;
    for (timing, row) in timings.iter().zip(1..) {
        write(area, &counted(timing.threads, "thread"), 16, row)?;
        let mut before = 0.0;
        for (share, colour) in timing.stages.iter().flat_map(|stages| stages.shares()).zip(colours)
        {
            fill(area, [x_of(before), x_of(before + share)], row, colour)?;
            if share >= 0.05 {
                write(area, &format!("{:.0}%", 100.0 * share), x_of(before) + 4, row)?;
            }
            before += share;
        }
    }
    Ok(())
}

/// Draws the scores. Both columns have the same scale, so that any two bars can be compared.
pub fn draw_scores(scores: &[(String, BenchScore)], area: &Area) -> Drawn {
    const LONGEST_BAR: f64 = 185.0;
    for ((name, _), row) in scores.iter().zip(1..) {
        write(area, &console::truncate_str(name, NAME_COLUMNS, "…"), 16, row)?;
    }
    let top_of = |(rate, interval): Figure| interval.map_or(rate, |[_, high]| high.max(rate));
    let figures = scores.iter().flat_map(|(_, score)| [score.on_one(), score.on_all()]);
    let best = figures.flatten().map(top_of).fold(0.0, f64::max);
    let draw_column = |heading: &str,
                       left: i32,
                       colour: RGBColor,
                       figure_of: fn(&BenchScore) -> Option<Figure>|
     -> Drawn {
        write(area, heading, left, 0)?;
        let x_of = |rate: f64| left + (LONGEST_BAR * rate / best).ceil() as i32;
        for ((_, score), row) in scores.iter().zip(1..) {
            let Some(figure @ (rate, interval)) = figure_of(score) else { continue };
            fill(area, [left, x_of(rate)], row, colour)?;
            if let Some(ends) = interval {
                draw_error_bar(area, ends.map(x_of), row)?;
            }
            let mark = if score.doubtful { "?" } else { "" };
            write(area, &format!("{rate:.1}{mark}"), x_of(top_of(figure)) + 6, row)?;
        }
        Ok(())
    };
    draw_column("One thread", 290, COLOURS[5], BenchScore::on_one)?;
    draw_column("All threads", 540, COLOURS[4], BenchScore::on_all)
}
