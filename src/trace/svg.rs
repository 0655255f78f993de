//! Draws a trace as an SVG, with a frame for each second. It contains no user text, so nothing
//! needs escaping.

use std::collections::HashSet;

use super::text::events_alone;
use super::{Second, seconds};
use crate::solver::case::limits::Span;
use crate::solver::case::{Board, Case, Direction, Shark};
use crate::solver::engine::reference::Swimmer;

/// For a board with a longer side than this, only the events are listed.
pub const LONGEST_SIDE: u32 = 30;
const CELL: u32 = 40;
const LINE: u32 = 17;
const MARGIN: u32 = 16;
/// The height above a frame's board, which has the title and the angler.
const HEAD: u32 = 52;
const NARROWEST_FRAME: u32 = 240;
const PAGE: u32 = 840;
const MAX_MEALS: usize = 5;
/// Past this height the page also grows sideways, because viewers fail on a very tall image.
const TALL: u32 = 3000;

const STYLE: &str = "text{font:13px sans-serif;fill:#1c2733}.title{font-weight:bold}\
.size{font-weight:bold;fill:#fff;text-anchor:middle}.speed{font-size:9px;fill:#4a5a6a}\
.sea{fill:#e8f3fb;stroke:#9dbdd6}.column{fill:#fff3cf}.grid{stroke:#9dbdd6;fill:none}\
.shark{fill:#0b6aa8}.caught{fill:#cf5500}.eaten{fill:#7d8791}\
.angler{stroke:#cf5500;stroke-width:2;fill:none}";

pub fn fits(board: Board) -> bool {
    board.rows.max(board.cols) <= LONGEST_SIDE
}

#[derive(Default)]
struct Page {
    body: String,
    width: u32,
    height: u32,
}

/// Draws the cases, each of which comes with its number.
pub fn draw(cases: &[(usize, &Case)], wanted: Span) -> String {
    let mut page = Page { width: 560, height: MARGIN, ..Page::default() };
    if cases.iter().any(|(_, case)| fits(case.board())) {
        page.note(
            "A shark shows its size, with its speed in the corner. Orange is caught; grey \
             is eaten.",
        );
    }
    for &(number, case) in cases {
        if cases.len() > 1 {
            page.note(&format!("Case {number}"));
        }
        page.add_case(case, wanted);
    }
    let Page { body, width, height } = page;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n\
         <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         {body}</svg>\n"
    )
}

impl Page {
    fn note(&mut self, note: &str) {
        self.body += &text(MARGIN, self.height + LINE / 2, "note", note);
        self.width = self.width.max(2 * MARGIN + text_width(note));
        self.height += LINE + MARGIN / 2;
    }

    fn add_case(&mut self, case: &Case, wanted: Span) {
        let board = Some(case.board()).filter(|&board| fits(board));
        if board.is_none() {
            self.note(&events_alone(case));
        }
        let top = board.map_or(LINE, |board| HEAD + board.rows * CELL) + LINE;
        let frame = |second: Second| (frame(&second, board), events(&second));
        let frames: Vec<(String, Vec<String>)> =
            seconds(case, wanted, board.is_some()).map(frame).collect();
        let widest =
            frames.iter().flat_map(|(_, events)| events).map(|event| text_width(event)).max();
        let board_width = board.map_or(0, |board| board.cols * CELL);
        let width = board_width.max(widest.unwrap_or(0)).max(NARROWEST_FRAME) + 2 * MARGIN;
        let frame_height = top + LINE * (MAX_MEALS as u32 + 2);
        let area = frames.len() as f64 * f64::from(width) * f64::from(frame_height);
        let is_tall = area / f64::from(PAGE.max(width)) > f64::from(TALL);
        let page_width = if is_tall { area.sqrt() as u32 + width / 2 } else { PAGE };
        for row in frames.chunks((page_width / width).max(1) as usize) {
            for ((image, events), place) in row.iter().zip(0..) {
                let line =
                    |(event, line): (&String, u32)| text(0, top + line * LINE, "event", event);
                let lines: String = events.iter().zip(0..).map(line).collect();
                let x = MARGIN + place * width;
                let y = self.height;
                self.body += &format!(
                    "<g class=\"frame\" transform=\"translate({x} {y})\">\n{image}{lines}</g>\n"
                );
            }
            self.width = self.width.max(row.len() as u32 * width);
            self.height +=
                top + LINE * row.iter().map(|(_, events)| events.len() as u32).max().unwrap_or(0);
        }
    }
}

/// Estimates the width of some text in a 13 px font, erring on the wide side.
fn text_width(words: &str) -> u32 {
    7 * words.chars().count() as u32
}

fn text(x: u32, y: u32, class: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{words}</text>\n")
}

/// Describes a second's events. Sharks are named by their sizes, as they are on the board.
fn events(second: &Second) -> Vec<String> {
    let size = |swimmer: &Swimmer| swimmer.shark.size.to_string();
    let catch = second.caught.as_ref().map_or("nothing".into(), size);
    let mut events = vec![format!("catches {catch}")];
    for meal in second.meals.iter().take(MAX_MEALS) {
        let eaten = match meal.eaten.as_slice() {
            [only] => size(only),
            [one, other] => format!("{} and {}", size(one), size(other)),
            many => format!("{} sharks", many.len()),
        };
        let Shark { row, col, size, .. } = meal.eater.shark;
        events.push(format!("{size} eats {eaten} at row {row}, column {col}"));
    }
    if second.meals.len() > MAX_MEALS {
        events.push(format!("and meals in {} more cells", second.meals.len() - MAX_MEALS));
    }
    events
}

fn frame(second: &Second, board: Option<Board>) -> String {
    let mut frame =
        text(0, LINE, "title", &format!("Second {}: total {}", second.number, second.total));
    let Some(Board { rows, cols }) = board else { return frame };
    let width = cols * CELL;
    let height = rows * CELL;
    let left = (second.number - 1) * CELL;
    let across = (1..rows).map(|row| format!("M0 {}h{width}", HEAD + row * CELL));
    let grid: String =
        across.chain((1..cols).map(|col| format!("M{} {HEAD}v{height}", col * CELL))).collect();
    let middle = left + CELL / 2;
    let line = 24 + second.caught.map_or(0, |caught| caught.shark.row * CELL - CELL / 2);
    frame += &format!(
        "<rect class=\"sea\" y=\"{HEAD}\" width=\"{width}\" height=\"{height}\"/>\n\
         <rect class=\"column\" x=\"{left}\" y=\"{HEAD}\" width=\"{CELL}\" height=\"{height}\"/>\n\
         <path class=\"grid\" d=\"{grid}M0 {HEAD}h{width}v{height}H0z\"/>\n\
         <g class=\"angler\" transform=\"translate({middle} {HEAD})\"><circle cx=\"-13\" \
         cy=\"-22\" r=\"3.5\"/>\
         <path d=\"M-13-18v10l-4 8m4-8l4 8M-13-13l13-11\"/><path stroke-width=\"1\" \
         d=\"M0-24v{line}\"/></g>\n"
    );
    let eaten: HashSet<usize> = second.eaten().collect();
    for swimmer in &second.board {
        let shark = swimmer.shark;
        let class = if second.is_caught(swimmer) {
            "caught"
        } else if eaten.contains(&swimmer.id) {
            "eaten"
        } else {
            "shark"
        };
        let turn = match shark.direction {
            Direction::Right => 0,
            Direction::Down => 90,
            Direction::Left => 180,
            Direction::Up => 270,
        };
        let x = shark.col * CELL - CELL / 2;
        let y = HEAD + shark.row * CELL - CELL / 2 + 2;
        let size = shark.size.to_string();
        // A digit is about two thirds as wide as its font is high. Long sizes get a wider shark.
        let small = |digits: usize| (42 / digits).min(12);
        let (font, body) = match size.len() {
            ..=2 => (13, "M-11-11H6L17 0 6 11H-11z"),
            digits if shark.direction.is_vertical() => (small(digits), "M-10-17H8L15 0 8 17H-10z"),
            digits => (small(digits), "M-16-10H13L19 0 13 10H-16z"),
        };
        let speed_font = if shark.speed < 1_000_000 { "" } else { " style=\"font-size:6px\"" };
        frame += &format!(
            "<g transform=\"translate({x} {y})\"><path class=\"{class}\" \
             transform=\"rotate({turn})\" d=\"{body}\"/>\
             <text class=\"size\" y=\"{}\" style=\"font-size:{font}px\">{size}</text><text \
             class=\"speed\" x=\"-18\" y=\"-13\"{speed_font}>{}</text></g>\n",
            font / 3,
            shark.speed,
        );
    }
    frame
}
