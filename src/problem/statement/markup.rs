//! Parses Markdown, and rewrites parts of it while everything else stays as the setter typed it.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use crate::console::text::escape_markdown;

/// Returns each event with the byte range that it came from. HTML tags that the setter typed stay
/// text.
pub fn events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    parser.into_offset_iter().map(|(event, range)| {
        let event = match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            other => other,
        };
        (event, range)
    })
}

pub fn is_code(event: &Event) -> bool {
    matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
}

pub fn is_formula(event: &Event) -> bool {
    matches!(event, Event::InlineMath(_) | Event::DisplayMath(_))
}

/// Returns the byte range of each event of the wanted kind.
pub fn ranges_of(markdown: &str, is_wanted: impl Fn(&Event) -> bool) -> Vec<Range<usize>> {
    events(markdown).filter(|(event, _)| is_wanted(event)).map(|(_, range)| range).collect()
}

/// Whether one of these sorted ranges contains the offset.
pub fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= offset);
    ranges.get(next).is_some_and(|range| range.contains(&offset))
}

/// Replaces an event, and everything inside it, with what `change` returns. `change` is also given
/// the events that follow.
fn rewrite(
    markdown: &str,
    mut change: impl FnMut(&Event, Range<usize>, &[(Event, Range<usize>)]) -> Option<String>,
) -> String {
    let mut rewritten = String::new();
    let mut done = 0;
    let events = Vec::from_iter(events(markdown));
    for (index, (event, range)) in events.iter().enumerate() {
        if range.start >= done
            && let Some(text) = change(event, range.clone(), &events[index + 1..])
        {
            rewritten += &markdown[done..range.start];
            rewritten += &text;
            done = range.end;
        }
    }
    rewritten + &markdown[done..]
}

/// Replaces each image's address with what `relink` returns for that address and its offset. An
/// image that gets no address is replaced by its description.
pub fn relink(markdown: &str, mut relink: impl FnMut(&str, usize) -> Option<String>) -> String {
    rewrite(markdown, |event, range, following| {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { return None };
        let address = relink(dest_url, range.start);
        if address.as_deref() == Some(dest_url) {
            return None;
        }
        let mut description = String::new();
        for (event, _) in following.iter().take_while(|(_, own)| range.contains(&own.start)) {
            if let Event::Text(text) | Event::Code(text) | Event::InlineMath(text) = event {
                description += &escape_markdown(text);
            }
        }
        Some(match address {
            Some(address) => format!("![{description}]({address})"),
            None => format!("({description})"),
        })
    })
}

/// Adapts Markdown for DMOJ. It writes an inline formula between tildes, so any other tilde becomes
/// a look-alike. Only asterisks make emphasis there, and its form refuses a few characters.
pub fn for_dmoj(markdown: &str) -> String {
    const REFUSED: [(&str, &str); 10] = [
        ("“", "\""),
        ("”", "\""),
        ("‘", "'"),
        ("’", "'"),
        ("−", "-"),
        ("ﬀ", "ff"),
        ("ﬁ", "fi"),
        ("ﬂ", "fl"),
        ("ﬃ", "ffi"),
        ("ﬄ", "ffl"),
    ];
    let markdown = &without_unknown_escapes(markdown);
    let mut starred = markdown.to_owned();
    for (event, range) in events(markdown) {
        let stars = match event {
            Event::Start(Tag::Emphasis) => "*",
            Event::Start(Tag::Strong) => "**",
            _ => continue,
        };
        starred.replace_range(range.start..range.start + stars.len(), stars);
        starred.replace_range(range.end - stars.len()..range.end, stars);
    }
    let mut text = rewrite(&starred, |event, range, _| match event {
        Event::InlineMath(formula) => Some(format!("~{}~", formula.replace('~', "\\ "))),
        Event::Text(_) => Some(starred[range].replace('~', "∼")),
        Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink, .. }) => {
            Some(starred[range].to_owned())
        }
        _ => None,
    });
    for (refused, plain) in REFUSED {
        text = text.replace(refused, plain);
    }
    text.replace("\\∼", "∼")
}

/// DMOJ recognises a backslash before only a few characters, so any other escape becomes an entity.
fn without_unknown_escapes(markdown: &str) -> String {
    let mut rewritten = String::new();
    let mut done = 0;
    let mut last_text_end = 0;
    for (event, range) in events(markdown) {
        if !matches!(event, Event::Text(_)) {
            continue;
        }
        // The backslash of an escape lies just before its text, and belongs to no event.
        let is_escaped = range.start > last_text_end && markdown[..range.start].ends_with('\\');
        let first = markdown.as_bytes().get(range.start).copied().unwrap_or_default();
        if is_escaped && first.is_ascii_punctuation() && !b"\\`*{}[]()#+-.!_>~|".contains(&first) {
            rewritten += &markdown[done..range.start - 1];
            rewritten += &if first == b'&' { "&amp;".into() } else { format!("&#{first};") };
            done = range.start + 1;
        }
        last_text_end = range.end;
    }
    rewritten + &markdown[done..]
}

/// Splits a statement before each `##` heading. Each section includes its heading's line.
pub fn sections(markdown: &str) -> Vec<&str> {
    let is_heading =
        |event: &Event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }));
    let mut sections = Vec::new();
    let mut start = 0;
    for heading in ranges_of(markdown, is_heading) {
        sections.push(&markdown[start..heading.start]);
        start = heading.start;
    }
    sections.push(&markdown[start..]);
    sections
}
