//! Markdown to HTML and to TeX. Tags and commands that the setter typed stay text in both.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::escape::escape;

const STYLE: &str = "\
body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 16px/1.6 sans-serif; }
body { color: #000; background: #fff; word-break: keep-all; }
pre { margin: 0; padding: 0.5em 1em; background: #f3f3f3; overflow-x: auto; }
h3 { margin-bottom: 0.3em; }
table { border-collapse: collapse; }
th, td { padding: 0.2em 1em; border: 1px solid #bbb; text-align: left; }
article + article { margin-top: 3em; border-top: 1px solid #bbb; }
";

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        other => other,
    })
}

/// Text that stays text in Markdown, even in a cell of a table.
pub fn markdown(text: &str) -> String {
    let chars: Vec<char> = escape(text).chars().collect();
    let is_letter = |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric());
    let mut safe = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let is_inside_a_word = is_letter(index.wrapping_sub(1)) && is_letter(index + 1);
        if "\\|*`[]<>&~$".contains(c) || c == '_' && !is_inside_a_word {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

pub fn has_image(markdown: &str) -> bool {
    events(markdown).any(|event| matches!(event, Event::Start(Tag::Image { .. })))
}

pub fn html(markdown: &str) -> String {
    render_html(events(markdown))
}

fn render_html<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// One language's part of a page.
pub struct Article<'a> {
    pub language: &'a str,
    pub title: &'a str,
    pub markdown: String,
}

/// A page that needs no other file.
pub fn html_page(articles: &[Article]) -> String {
    let title_of = |article: &Article| render_html([Event::Text(article.title.into())]);
    let title = articles.first().map(title_of).unwrap_or_default();
    let mut page = format!(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <style>\n{STYLE}</style>\n</head>\n<body>\n"
    );
    for article in articles {
        page += &format!("<article lang=\"{}\">\n", article.language);
        page += &format!("<h1>{}</h1>\n{}</article>\n", title_of(article), html(&article.markdown));
    }
    page + "</body>\n</html>\n"
}

/// Splits a statement before each `##` heading. A section comes with its heading's own line.
pub fn sections(markdown: &str) -> Vec<&str> {
    let mut sections = Vec::new();
    let mut start = 0;
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H2, .. })) {
            sections.push(&markdown[start..range.start]);
            start = range.start;
        }
    }
    sections.push(&markdown[start..]);
    sections
}

/// The body of a statement for Kattis's own document class.
pub fn tex(title: &str, markdown: &str) -> String {
    let mut tex = format!("\\problemname{{{}}}\n\n", tex_text(&title.replace('\n', " ")));
    let mut is_code = false;
    let mut is_first_cell = true;
    for event in events(markdown) {
        tex += &match event {
            // A code block is set line by line, since `verbatim` could be ended from inside.
            Event::Text(text) if is_code => {
                tex_text(&text).replace(' ', "~").replace('\n', "\\mbox{}\\\\{}\n")
            }
            Event::Text(text) => tex_text(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", tex_text(&text)),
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

fn tex_text(text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', c]),
            '\\' => tex += "\\textbackslash{}",
            '^' => tex += "\\textasciicircum{}",
            '~' => tex += "\\textasciitilde{}",
            '<' | '>' | '|' | '[' | ']' => tex += &format!("${c}$"),
            '≤' => tex += "$\\le$",
            '≥' => tex += "$\\ge$",
            '×' => tex += "$\\times$",
            '…' => tex += "\\dots{}",
            _ => tex.push(c),
        }
    }
    tex
}
