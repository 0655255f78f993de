//! Finds a setter's private comments in a statement, in one pass, so that they can be removed.
//!
//! A comment may contain anything, such as half of a code block, so it must be removed before the
//! Markdown is parsed. It is kept only inside fenced code, or inside code on a single line. In any
//! doubtful case it is removed, since a comment may give the solution away.

use std::ops::Range;

/// The comments of one Markdown file.
#[derive(Default)]
pub struct Comments {
    /// The byte ranges of the comments, in order.
    pub ranges: Vec<Range<usize>>,
    /// The offset of the first comment that is inside code, and so is kept.
    pub first_in_code: Option<usize>,
}

/// Finds the comments. The error is the offset of a comment that never ends.
pub fn find(text: &str) -> Result<Comments, usize> {
    let mut comments = Comments::default();
    let mut offset = front_matter(text).unwrap_or(0);
    comments.ranges.extend((offset > 0).then_some(0..offset));
    while offset < text.len() {
        let rest = &text[offset..];
        let starts_line = offset == 0 || text[..offset].ends_with('\n');
        let fenced = if starts_line { fenced_code(rest) } else { None };
        if let Some(length) = fenced.or_else(|| inline_code(rest)) {
            let inside = rest[..length].find("<!--").map(|start| offset + start);
            comments.first_in_code = comments.first_in_code.or(inside);
            offset += length;
        } else if starts_line && let Some(length) = link_comment(rest) {
            comments.ranges.push(offset..offset + length);
            offset += length;
        } else if rest.starts_with("<!--") {
            let end = offset + rest.find("-->").ok_or(offset)? + "-->".len();
            let range = with_its_line(text, offset..end);
            offset = range.end;
            comments.ranges.push(range);
        } else {
            // A backslash escapes the next character, even another backslash.
            offset = text.ceil_char_boundary(offset + 1 + usize::from(rest.starts_with('\\')));
        }
    }
    Ok(comments)
}

/// Returns the length of the YAML or TOML block that some editors put at the top of a file. A
/// horizontal rule differs from it in being followed by a blank line.
fn front_matter(text: &str) -> Option<usize> {
    let body = text.trim_start();
    let mut lines = body.split_inclusive('\n');
    let opening = lines.next()?;
    let fence = opening.trim_end();
    if !["---", "+++"].contains(&fence) || body[opening.len()..].starts_with('\n') {
        return None;
    }
    let mut length = text.len() - body.len() + opening.len();
    for line in lines {
        length += line.len();
        if [fence, "..."].contains(&line.trim_end()) {
            return Some(length);
        }
    }
    None
}

/// Extends a comment that is alone on its line to the whole line. An empty line would end a
/// paragraph or a table.
fn with_its_line(text: &str, comment: Range<usize>) -> Range<usize> {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    if (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n') {
        return before.len()..text.len() - after.len() + 1;
    }
    comment
}

/// Returns the length of the fenced code block that `text` starts with.
fn fenced_code(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next()?;
    let opening = first.trim_start_matches([' ', '>']);
    let mark = opening.chars().next().filter(|mark| ['`', '~'].contains(mark))?;
    let info = opening.trim_start_matches(mark);
    let fence = &opening[..opening.len() - info.len()];
    if fence.len() < 3 || info.contains(mark) {
        return None;
    }
    let mut length = first.len();
    for line in lines {
        length += line.len();
        let rest = line.trim_start_matches([' ', '>']).strip_prefix(fence);
        if rest.is_some_and(|rest| rest.trim_start_matches(mark).trim().is_empty()) {
            return Some(length);
        }
    }
    Some(length)
}

/// Returns the length of the inline code that `text` starts with, or of its backticks if this line
/// never closes them.
fn inline_code(text: &str) -> Option<usize> {
    let ticks_at = |offset: usize| text[offset..].bytes().take_while(|&byte| byte == b'`').count();
    let opening = Some(ticks_at(0)).filter(|&ticks| ticks > 0)?;
    let mut end = opening;
    while let Some(gap) = text[end..].find(['`', '\n'])
        && let closing @ 1.. = ticks_at(end + gap)
    {
        end += gap + closing;
        if closing == opening {
            return Some(end);
        }
    }
    Some(opening)
}

/// Returns the length of a comment that is written as an unused link, `[//]: # (note)`. It may
/// continue to the end of its paragraph.
fn link_comment(text: &str) -> Option<usize> {
    let first = text.split_inclusive('\n').next()?;
    let (_, target) = first.trim_start().strip_prefix('[')?.split_once("]:")?;
    let target = target.trim_start();
    let note = target.strip_prefix("<>").or_else(|| target.strip_prefix('#'))?;
    let closer = match note.trim_start().chars().next() {
        None => return Some(first.len()),
        Some('(') => ')',
        Some(quote @ ('"' | '\'')) => quote,
        Some(_) => return None,
    };
    let mut length = 0;
    for line in text.split_inclusive('\n').take_while(|line| !line.trim().is_empty()) {
        length += line.len();
        if line.trim_end().ends_with(closer) {
            break;
        }
    }
    Some(length)
}
