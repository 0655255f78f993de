//! Converts Markdown to HTML that needs no other file, no script and no network.

use math_core::MathDisplay;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{formula, markup};

/// Every page starts with this text, by which an earlier preview is recognised.
pub const START: &str = "<!DOCTYPE html>\n<html class=\"fishking\">";

const STYLE: &str = "\
body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 16px/1.6 sans-serif; }
body { color: #000; background: #fff; word-break: keep-all; }
pre { margin: 0; padding: 0.5em 1em; background: #f3f3f3; overflow-x: auto; }
h3 { margin-bottom: 0.3em; }
img { max-width: 100%; }
math[display=block] { margin: 1em 0; }
table { border-collapse: collapse; }
th, td { padding: 0.2em 1em; border: 1px solid #bbb; text-align: left; }
article + article { margin-top: 3em; border-top: 1px solid #bbb; }
";

/// How formulas are written in the HTML.
#[derive(Clone, Copy)]
pub enum Formulas {
    /// As MathML, which browsers display without a script.
    MathMl,
    /// Between `$` signs, for a site that renders them itself.
    AsTyped,
}

/// One language's part of a page.
pub struct Article<'a> {
    pub language: &'a str,
    pub title: &'a str,
    pub markdown: String,
}

pub fn page(articles: &[Article]) -> String {
    let title_of = |article: &Article| render([Event::Text(article.title.into())]);
    let title = articles.first().map(title_of).unwrap_or_default();
    let mut page = format!(
        "{START}\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <style>\n{STYLE}</style>\n</head>\n<body>\n"
    );
    for article in articles {
        let body = html(&article.markdown, Formulas::MathMl);
        page += &format!("<article lang=\"{}\">\n", article.language);
        page += &format!("<h1>{}</h1>\n{body}</article>\n", title_of(article));
    }
    page + "</body>\n</html>\n"
}

/// Converts a statement. An image that is not embedded by now is on another site, and becomes a
/// link to it.
pub fn html(markdown: &str, formulas: Formulas) -> String {
    let mut is_link = false;
    render(markup::events(markdown).map(|(event, range)| match (event, formulas) {
        (Event::InlineMath(_) | Event::DisplayMath(_), Formulas::AsTyped) => {
            Event::Text(markdown[range].into())
        }
        (Event::InlineMath(formula), _) => math_ml(&formula, MathDisplay::Inline),
        (Event::DisplayMath(formula), _) => math_ml(&formula, MathDisplay::Block),
        (Event::Start(Tag::Image { link_type, dest_url, title, id }), _)
            if !dest_url.starts_with("data:") =>
        {
            is_link = true;
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        (Event::End(TagEnd::Image), _) if std::mem::take(&mut is_link) => Event::End(TagEnd::Link),
        (other, _) => other,
    }))
}

/// Converts a formula. One that cannot be converted is shown as code.
fn math_ml(formula: &str, display: MathDisplay) -> Event<'static> {
    match formula::math_ml(formula, display) {
        Ok(math_ml) => Event::InlineHtml(math_ml.into()),
        Err(_) => Event::Code(formula.to_owned().into()),
    }
}

fn render<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
