//! Formats paths and lists for messages.

use std::borrow::Cow;
use std::path::Path;

use crate::solver::escape::escape;

pub fn show_path(path: &Path) -> Cow<'_, str> {
    match path_text(path) {
        Cow::Borrowed(text) => escape(text),
        Cow::Owned(text) => Cow::Owned(escape(&text).into_owned()),
    }
}

/// Returns a path with the system's own separator throughout. Bytes that are not UTF-8 become
/// U+FFFD.
pub fn path_text(path: &Path) -> Cow<'_, str> {
    let text = path.to_str().map_or_else(|| path.to_string_lossy(), Cow::Borrowed);
    if cfg!(windows) { Cow::Owned(text.replace('/', "\\")) } else { text }
}

/// Quotes a path as one word of a command that the user may copy into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = show_path(path);
    let text = if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() };
    let text = match text.as_bytes() {
        [] => ".".into(),
        [b'-', _, ..] => format!("./{text}"),
        _ => text,
    };
    shell_words::quote(&text).into_owned()
}

/// Joins the first `max` names with commas, and says how many more there are.
pub fn listed<T: AsRef<str>>(names: impl ExactSizeIterator<Item = T>, max: usize) -> String {
    let more = names.len().saturating_sub(max);
    let shown: Vec<String> = names.take(max).map(|name| name.as_ref().to_owned()).collect();
    shown.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}
