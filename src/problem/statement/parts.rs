//! Writes the sections of a statement that are derived from the settings and the samples.

use super::marks::number;
use super::{Samples, Scoring, Statement};
use crate::batch::test_set::Test;
use crate::problem::limits;
use crate::problem::settings::{ProblemSettings, Subtask};
use crate::solver::case::limits::{Limits, Span};

/// The fixed phrases of those sections, in one language.
pub struct Words {
    limits: &'static str,
    time: [&'static str; 2],
    memory: &'static str,
    subtasks: &'static str,
    all_or_nothing: &'static str,
    test_by_test: &'static str,
    columns: &'static str,
    needs: &'static str,
    none: &'static str,
    samples: &'static str,
    explanation: [&'static str; 2],
    pub input: &'static str,
    pub output: &'static str,
    pub source: &'static str,
    pub see_above: &'static str,
}

const ENGLISH: Words = Words {
    limits: "Limits",
    time: ["Time: ", " s"],
    memory: "Memory",
    subtasks: "Subtasks",
    all_or_nothing: "A subtask gives its points only if all of its tests pass.",
    test_by_test: "Each test that passes gives an equal share of its subtask's points.",
    columns: "| Subtask | Points | Further limits |",
    needs: "Subtasks that must pass too",
    none: "None",
    samples: "Samples",
    explanation: ["Explanation of sample ", ""],
    input: "Input",
    output: "Output",
    source: "Source",
    see_above: "See the description.",
};

const KOREAN: Words = Words {
    limits: "제한",
    time: ["시간 제한: ", "초"],
    memory: "메모리 제한",
    subtasks: "서브태스크",
    all_or_nothing: "서브태스크에 속한 테스트를 모두 통과해야 그 서브태스크의 점수를 받는다.",
    test_by_test: "테스트를 하나 통과할 때마다 그 서브태스크의 배점을 고르게 나눈 점수를 받는다.",
    columns: "| 서브태스크 | 배점 | 추가 제한 |",
    needs: "함께 통과해야 하는 서브태스크",
    none: "없음",
    samples: "예제",
    explanation: ["예제 ", " 설명"],
    input: "입력",
    output: "출력",
    source: "출처",
    see_above: "문제 설명을 참고한다.",
};

/// Returns a language's phrases. A language that has none gets the English ones.
pub fn words(language: &str) -> &'static Words {
    if language == "ko" { &KOREAN } else { &ENGLISH }
}

fn bound(name: &str, span: Span) -> String {
    let [low, high] = [span.low, span.high].map(number);
    if low == high { format!("*{name}* = {low}") } else { format!("{low} ≤ *{name}* ≤ {high}") }
}

pub fn limits(words: &Words, settings: &ProblemSettings, shows_time: bool) -> String {
    let Limits { rows, cols, sharks, speed, size, .. } = settings.limits;
    let count = if sharks == Span::new(0, rows.high * cols.high) {
        "0 ≤ *M* ≤ *R* × *C*".into()
    } else {
        format!("{}, *M* ≤ *R* × *C*", bound("M", sharks))
    };
    let [before, after] = words.time;
    let mut items = vec![
        format!("{}, {}", bound("R", rows), bound("C", cols)),
        count,
        "1 ≤ *r* ≤ *R*, 1 ≤ *c* ≤ *C*".into(),
        bound("s", speed),
        bound("z", size),
    ];
    if shows_time {
        items.push(format!("{before}{}{after}", settings.time_limit.as_secs_f64()));
    }
    items.push(format!("{}: {} MB", words.memory, settings.memory_limit_mb));
    format!("## {}\n\n- {}", words.limits, items.join("\n- "))
}

pub fn subtasks(words: &Words, settings: &ProblemSettings, scoring: Scoring) -> String {
    let rule = match scoring {
        _ if settings.subtasks.is_empty() => return String::new(),
        Scoring::PassOrFail => return String::new(),
        Scoring::TestByTest => words.test_by_test,
        Scoring::Subtasks | Scoring::SubtasksWithNeeds => words.all_or_nothing,
    };
    let shows_needs = scoring == Scoring::SubtasksWithNeeds && settings.has_needs();
    let or_none = |items: Vec<String>| {
        if items.is_empty() { words.none.into() } else { items.join(", ") }
    };
    let mut text = format!("## {}\n\n{rule}\n\n{}", words.subtasks, words.columns);
    if shows_needs {
        text += &format!(" {} |", words.needs);
    }
    text += &format!("\n|{}", " --- |".repeat(3 + usize::from(shows_needs)));
    for (subtask, number) in settings.subtasks.iter().zip(1..) {
        let bounds = or_none(further_bounds(subtask, settings.limits));
        text += &format!("\n| {number} | {} | {bounds} |", subtask.points);
        if shows_needs {
            let numbers = subtask.needs.iter().map(|index| (index + 1).to_string());
            text += &format!(" {} |", or_none(numbers.collect()));
        }
    }
    text
}

fn further_bounds(subtask: &Subtask, whole: Limits) -> Vec<String> {
    // A smaller board implies fewer sharks, so that limit need not be stated.
    let implied = limits::reachable(Limits { sharks: whole.sharks, ..subtask.limits });
    let known = Limits { sharks: implied.sharks, ..whole }.spans();
    let mut bounds = Vec::new();
    for (index, own) in subtask.limits.spans().into_iter().enumerate() {
        if own != known[index] {
            bounds.push(bound(["R", "C", "M", "s", "z"][index], own));
        }
    }
    bounds
}

pub fn samples(statement: &Statement, samples: &[Test], style: Samples) -> String {
    let words = words(&statement.language);
    let mut text = String::new();
    if style != Samples::Omitted && !samples.is_empty() {
        text += &format!("## {}\n", words.samples);
    }
    for (sample, number) in samples.iter().zip(1..) {
        let input = (words.input, "input", sample.case.to_string());
        let output = (words.output, "output", format!("{}\n", sample.answer));
        for (heading, mark, block) in [input, output] {
            text += &match style {
                Samples::Omitted => String::new(),
                Samples::Marked => format!("\n```{mark}{number}\n{block}```\n"),
                Samples::Headed => format!("\n### {heading} {number}\n\n```\n{block}```\n"),
            };
        }
        if let Some(explanation) = statement.explanations.get(&(number - 1)) {
            let level = if style == Samples::Omitted { "##" } else { "###" };
            let [before, after] = words.explanation;
            text += &format!("\n{level} {before}{number}{after}\n\n{}\n", explanation.trim_end());
        }
    }
    text
}
