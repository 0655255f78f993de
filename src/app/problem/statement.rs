//! A statement in Markdown, with the limits, the subtasks and the samples filled in.

use super::settings::{CaseLimits, ProblemSettings, is_language};
use crate::app::pipeline::test_set::Test;
use crate::app::problem::markup;
use crate::case::limits::{STATEMENT, Span};

/// The statements that `init` writes, by language.
pub const DEFAULTS: [(&str, &str); 2] = [
    ("en", include_str!("default/statement.en.md")),
    ("ko", include_str!("default/statement.ko.md")),
];

pub struct Statement {
    pub language: String,
    /// As the setter wrote it.
    pub text: String,
}

/// How a judge wants the samples in a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Samples {
    /// It shows them itself.
    Omitted,
    Headed,
    /// In blocks marked `input1` and `output1`, which Hydro sets side by side.
    Marked,
}

/// The words of what is filled in. A language that has none gets the English.
struct Words {
    limits: &'static str,
    time: [&'static str; 2],
    memory: &'static str,
    subtasks: &'static str,
    scoring: &'static str,
    columns: &'static str,
    unlimited: &'static str,
    samples: &'static str,
    input: &'static str,
    output: &'static str,
    source: &'static str,
}

const ENGLISH: Words = Words {
    limits: "Limits",
    time: ["Time: ", " s"],
    memory: "Memory",
    subtasks: "Subtasks",
    scoring: "A subtask gives its points only if all of its tests pass.",
    columns: "| Subtask | Points | Further limits |",
    unlimited: "None",
    samples: "Samples",
    input: "Input",
    output: "Output",
    source: "Source",
};

const KOREAN: Words = Words {
    limits: "제한",
    time: ["시간 제한: ", "초"],
    memory: "메모리 제한",
    subtasks: "서브태스크",
    scoring: "서브태스크에 속한 테스트를 모두 통과해야 그 서브태스크의 점수를 받는다.",
    columns: "| 서브태스크 | 배점 | 추가 제한 |",
    unlimited: "없음",
    samples: "예제",
    input: "입력",
    output: "출력",
    source: "출처",
};

pub fn file_name(language: &str) -> String {
    format!("statement.{language}.md")
}

pub fn language_of(file_name: &str) -> Option<&str> {
    file_name.strip_prefix("statement.")?.strip_suffix(".md").filter(|code| is_language(code))
}

impl Statement {
    fn words(&self) -> &'static Words {
        if self.language == "ko" { &KOREAN } else { &ENGLISH }
    }

    /// The headings of the sections on the input and on the output.
    pub fn headings(&self) -> [&'static str; 2] {
        [self.words().input, self.words().output]
    }

    /// A part whose placeholder the setter has removed goes at the end, so that none is lost.
    pub fn filled(&self, settings: &ProblemSettings, samples: &[Test], style: Samples) -> String {
        let words = self.words();
        let parts = [
            ("{{limits}}", limits_part(words, settings)),
            ("{{subtasks}}", subtasks_part(words, settings)),
            ("{{samples}}", samples_part(words, samples, style)),
        ];
        let mut text = self.text.clone();
        for (placeholder, part) in parts {
            if !text.contains(placeholder) {
                text = format!("{}\n\n{placeholder}", text.trim_end());
            }
            text = text.replace(placeholder, part.trim_end());
        }
        text = text.trim_end().to_owned() + "\n";
        if !settings.credits.is_empty() {
            text += &format!("\n{}: {}\n", words.source, markup::markdown(&settings.credits));
        }
        text
    }
}

/// The statement in every language, on one page of HTML.
pub fn page(statements: &[Statement], settings: &ProblemSettings, samples: &[Test]) -> String {
    let mut articles = Vec::new();
    for statement in statements {
        let language = &statement.language;
        let markdown = statement.filled(settings, samples, Samples::Headed);
        articles.push(markup::Article { language, title: settings.title(language), markdown });
    }
    markup::html_page(&articles)
}

fn bound(name: &str, span: Span) -> String {
    let Span { low, high } = span;
    if low == high { format!("*{name}* = {low}") } else { format!("{low} ≤ *{name}* ≤ {high}") }
}

fn limits_part(words: &Words, settings: &ProblemSettings) -> String {
    let [before, after] = words.time;
    let items = [
        format!("{}, {}", bound("R", STATEMENT.side), bound("C", STATEMENT.side)),
        "0 ≤ *M* ≤ *R* × *C*".into(),
        "1 ≤ *r* ≤ *R*, 1 ≤ *c* ≤ *C*".into(),
        bound("s", STATEMENT.speed),
        bound("z", STATEMENT.size),
        format!("{before}{}{after}", settings.time_limit.as_secs_f64()),
        format!("{}: {} MB", words.memory, settings.memory_limit_mb),
    ];
    format!("## {}\n\n- {}", words.limits, items.join("\n- "))
}

fn subtasks_part(words: &Words, settings: &ProblemSettings) -> String {
    if settings.subtasks.is_empty() {
        return String::new();
    }
    let Words { subtasks, scoring, columns, .. } = words;
    let mut text = format!("## {subtasks}\n\n{scoring}\n\n{columns}\n| --- | --- | --- |\n");
    let spans = |limits: CaseLimits| {
        [("R", limits.rows), ("C", limits.cols), ("M", limits.sharks), ("s", limits.speed)]
    };
    for subtask in &settings.subtasks {
        let mut bounds = Vec::new();
        for (own, full) in spans(subtask.limits).into_iter().zip(spans(CaseLimits::FULL)) {
            if own != full {
                bounds.push(bound(own.0, own.1));
            }
        }
        let bounds = if bounds.is_empty() { words.unlimited.into() } else { bounds.join(", ") };
        let name = markup::markdown(&subtask.name);
        text += &format!("| {name} | {} | {bounds} |\n", subtask.points);
    }
    text
}

fn samples_part(words: &Words, samples: &[Test], style: Samples) -> String {
    if style == Samples::Omitted || samples.is_empty() {
        return String::new();
    }
    let mut text = format!("## {}\n", words.samples);
    for (sample, number) in samples.iter().zip(1..) {
        let input = (words.input, "input", sample.case.to_string());
        let output = (words.output, "output", format!("{}\n", sample.answer));
        for (heading, mark, block) in [input, output] {
            text += &match style {
                Samples::Marked => format!("\n```{mark}{number}\n{block}```\n"),
                _ => format!("\n### {heading} {number}\n\n```\n{block}```\n"),
            };
        }
    }
    text
}
