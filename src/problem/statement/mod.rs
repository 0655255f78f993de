//! A statement in Markdown, with the limits, the subtasks and the samples filled in.

mod comments;
mod draft;
mod formula;
pub mod html;
pub mod image;
mod marks;
pub mod markup;
mod parts;
mod source;
pub mod tex;
pub mod tex_characters;
mod tex_formula;

use std::collections::BTreeMap;

use super::settings::ProblemSettings;
use crate::batch::test_set::Test;
use crate::console::text::escape_markdown;
use image::Image;
pub use marks::EXAMPLE;
pub use parts::words;

/// For each language, the default statement, and the worked example that replaces its mark.
pub const DEFAULTS: [(&str, &str, &str); 2] = [
    ("en", include_str!("../default/statement.en.md"), include_str!("../default/example.en.md")),
    ("ko", include_str!("../default/statement.ko.md"), include_str!("../default/example.ko.md")),
];

/// The image that `trace --svg` draws for the first sample, and a copy for judges that do not
/// accept SVG.
pub const DEFAULT_IMAGES: [(&str, &[u8]); 2] = [
    ("example.svg", include_bytes!("../default/example.svg")),
    ("example.png", include_bytes!("../default/example.png")),
];

/// Everything that a setter wrote for contestants.
#[derive(Default)]
pub struct Statements {
    /// The statements, starting with the one in the main language.
    pub by_language: Vec<Statement>,
    pub images: Vec<Image>,
    pub pdf: Option<Vec<u8>>,
}

/// The statement in one language.
#[derive(Clone, Default)]
pub struct Statement {
    pub language: String,
    /// The text as the setter wrote it, but without comments, and with each image under its packed
    /// name.
    text: String,
    /// The explanations, keyed by the index of their samples.
    explanations: BTreeMap<usize, String>,
    /// Whether to omit the time limit, for a judge that derives its own.
    pub hides_time_limit: bool,
}

/// How a judge wants the samples in a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Samples {
    /// The judge shows the samples itself.
    Omitted,
    Headed,
    /// They go in blocks marked `input1` and `output1`, which Hydro shows side by side.
    Marked,
}

/// How a judge gives points. A statement must not promise more than that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scoring {
    PassOrFail,
    TestByTest,
    Subtasks,
    SubtasksWithNeeds,
}

pub fn file_name(language: &str) -> String {
    format!("statement.{language}.md")
}

impl Statements {
    /// Returns the default statements, English first.
    pub fn defaults() -> Statements {
        let statements = DEFAULTS.map(|(language, text, _)| Statement {
            language: language.into(),
            text: text.into(),
            ..Statement::default()
        });
        Statements { by_language: statements.into(), ..Statements::default() }
    }

    /// Renders every language on one HTML page.
    pub fn page(&self, settings: &ProblemSettings, samples: &[Test], scoring: Scoring) -> String {
        let mut articles = Vec::new();
        for statement in &self.by_language {
            let language = &statement.language;
            let filled = statement.filled(settings, samples, Samples::Headed, scoring);
            let markdown = self.embed_images(&filled);
            articles.push(html::Article { language, title: settings.title(language), markdown });
        }
        html::page(&articles)
    }

    pub fn embed_images(&self, markdown: &str) -> String {
        markup::relink(markdown, |address, _| {
            Some(self.image(address).map_or_else(|| address.into(), Image::data_uri))
        })
    }

    /// Looks up an image by its address. Returns `None` if it is not a file of the problem.
    pub fn image(&self, address: &str) -> Option<&Image> {
        self.images.iter().find(|image| image.name == address)
    }
}

impl Statement {
    /// Whether the text or an explanation uses the mark for the time limit.
    pub fn states_time_limit(&self) -> bool {
        self.explanations.values().chain([&self.text]).any(|text| marks::has_time_limit(text))
    }
    /// Fills in the marks. A section whose mark the setter removed is appended, so that none is
    /// lost.
    pub fn filled(
        &self,
        settings: &ProblemSettings,
        samples: &[Test],
        style: Samples,
        scoring: Scoring,
    ) -> String {
        let words = words(&self.language);
        let parts = [
            parts::limits(words, settings, !self.hides_time_limit),
            parts::subtasks(words, settings, scoring),
            parts::samples(self, samples, style),
        ];
        let mut text = self.text.clone();
        for (mark, part) in marks::SECTIONS.into_iter().zip(parts) {
            if !text.contains(mark) {
                text = format!("{}\n\n{mark}", text.trim_end());
            }
            text = text.replace(mark, part.trim());
        }
        text = marks::fill_limits(text.trim_end(), settings) + "\n";
        if !settings.credits.is_empty() {
            text += &format!("\n{}: {}\n", words.source, escape_markdown(&settings.credits));
        }
        text
    }
}
