//! Converts Markdown to TeX. Outside a formula, a command that the setter typed stays text.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::tex_characters::{append, can_set, in_text};
use super::{markup, tex_formula};

/// LaTeX cannot nest lists more deeply than this.
const MAX_LIST_DEPTH: i32 = 4;

/// Returns the events of a statement, each with whether it is in a table cell or a heading. A
/// displayed formula cannot appear there.
fn events_in_context(markdown: &str) -> impl Iterator<Item = (Event<'_>, bool)> {
    let mut is_in_line = false;
    markup::events(markdown).map(move |(event, _)| {
        match event {
            Event::Start(Tag::TableCell | Tag::Heading { .. }) => is_in_line = true,
            Event::End(TagEnd::TableCell | TagEnd::Heading(_)) => is_in_line = false,
            _ => {}
        }
        (event, is_in_line)
    })
}

/// Converts a formula. Returns `None` for an event that is not one.
fn formula(event: &Event, is_in_line: bool) -> Option<Result<String, String>> {
    match event {
        Event::InlineMath(text) => Some(tex_formula::convert(text, false)),
        Event::DisplayMath(text) if is_in_line => {
            Some(tex_formula::convert(&format!("\\displaystyle {text}"), false))
        }
        Event::DisplayMath(text) => Some(tex_formula::convert(text, true)),
        _ => None,
    }
}

/// Describes the first thing in a statement that TeX would lose.
pub fn first_loss(markdown: &str) -> Option<String> {
    let lost_character =
        |text: &str| text.chars().find(|&c| !can_set(c)).map(|c| format!("the character {c:?}"));
    let mut images = 0;
    let mut lists = 0;
    events_in_context(markdown).find_map(|(event, is_in_line)| {
        match event {
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            Event::Start(Tag::List(_) | Tag::BlockQuote(_)) => lists += 1,
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => lists -= 1,
            _ => {}
        }
        match &event {
            _ if images > 0 => None,
            _ if lists > MAX_LIST_DEPTH => {
                Some(format!("lists and quotes that are nested over {MAX_LIST_DEPTH} deep"))
            }
            Event::InlineMath(text) | Event::DisplayMath(text) => {
                let part = formula(&event, is_in_line)?.err();
                part.map(|part| format!("`{part}` in the formula ${text}$"))
                    .or(lost_character(text))
            }
            Event::Text(text) | Event::Code(text) => lost_character(text),
            Event::Start(Tag::Link { dest_url, .. }) => lost_character(dest_url),
            _ => None,
        }
    })
}

/// Returns the body of a statement for Kattis's document class. Its images must be in the same
/// folder.
pub fn tex(title: &str, markdown: &str) -> String {
    let mut address = String::new();
    let mut tex = format!("\\problemname{{{}}}\n\n", in_text(&title.replace('\n', " ")));
    let mut is_code = false;
    let mut is_first_cell = true;
    let mut is_image = false;
    for (event, is_in_line) in events_in_context(markdown) {
        let piece = match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_image = true;
                format!("\\includegraphics[width=0.8\\textwidth]{{{dest_url}}}")
            }
            // An image's description is for screen readers, so it is omitted on paper.
            event if is_image => {
                is_image = event != Event::End(TagEnd::Image);
                String::new()
            }
            Event::InlineMath(_) | Event::DisplayMath(_) => {
                formula(&event, is_in_line).and_then(Result::ok).unwrap_or("?".into())
            }
            // A link cannot be clicked on paper, so its address follows its text.
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                if !matches!(link_type, LinkType::Autolink | LinkType::Email) {
                    address = format!(" (\\texttt{{{}}})", in_text(&dest_url));
                }
                String::new()
            }
            Event::End(TagEnd::Link) => std::mem::take(&mut address),
            // A code block is typeset line by line, because its text could end a `verbatim`
            // environment early.
            Event::Text(text) if is_code => {
                in_text(&text).replace(' ', "~").replace('\n', "\\mbox{}\\\\{}\n")
            }
            Event::Text(text) => in_text(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", in_text(&text)),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\newline\n".into(),
            Event::Start(Tag::TableCell) if !is_first_cell => " & ".into(),
            Event::Start(tag) => {
                is_code = matches!(tag, Tag::CodeBlock(_));
                is_first_cell |= matches!(tag, Tag::TableHead | Tag::TableRow);
                is_first_cell &= tag != Tag::TableCell;
                tex_opening(&tag)
            }
            Event::End(tag) => {
                is_code = false;
                tex_closing(tag).into()
            }
            _ => String::new(),
        };
        append(&mut tex, &piece);
    }
    tex
}

fn tex_opening(tag: &Tag) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{".into(),
        Tag::Heading { .. } => "\\subsection*{".into(),
        Tag::Emphasis => "\\emph{".into(),
        Tag::Strong => "\\textbf{".into(),
        Tag::CodeBlock(_) => "\\noindent\\texttt{".into(),
        Tag::BlockQuote(_) => "\\begin{quote}\n".into(),
        Tag::List(Some(_)) => "\\begin{enumerate}\n".into(),
        Tag::List(None) => "\\begin{itemize}\n".into(),
        Tag::Item => "\\item{} ".into(),
        Tag::Table(columns) => format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
        _ => String::new(),
    }
}

fn tex_closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) | TagEnd::CodeBlock => "}\n\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::Paragraph => "\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}
