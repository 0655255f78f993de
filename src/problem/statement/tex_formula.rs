//! Converts a formula for the judges' TeX, which knows fewer commands than a browser does.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::tex_characters::{groups, in_math, in_text, needs_math};

/// A formula may use only the commands that this file shows, because CI compiles all of it.
static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let mut known = HashSet::new();
    let mut rest = include_str!("known_formulas.md");
    while let Some(start) = rest.find('\\') {
        let command;
        (command, rest) = split_command(&rest[start..]);
        known.insert(command);
    }
    known
});

/// These environments open a display themselves, so they must be the whole of one.
const DISPLAYS: [&str; 4] = ["align", "equation", "gather", "multline"];

/// Splits off the command that `text` starts with. An environment's or a colour's name counts as a
/// part of its command, since TeX knows only some of those.
fn split_command(text: &str) -> (&str, &str) {
    let letters = text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let mut end = text.ceil_char_boundary(1 + letters.max(1));
    if matches!(&text[..end], "\\begin" | "\\end" | "\\color") {
        end = text.find('}').map_or(end, |brace| brace + 1);
    }
    text.split_at(end)
}

fn display_name(command: &str) -> Option<&str> {
    let name = command.strip_prefix("\\begin{")?.strip_suffix('}')?;
    DISPLAYS.contains(&name.trim_end_matches('*')).then_some(name)
}

/// Returns the TeX with its delimiters, or else the first part that TeX cannot take.
pub fn convert(formula: &str, is_display: bool) -> Result<String, String> {
    let formula = formula.trim_start();
    if is_display
        && formula.starts_with('\\')
        && let (begin, rest) = split_command(formula)
        && let Some(name) = display_name(begin).filter(|_| KNOWN.contains(begin))
        && let Some(body) = rest.trim_end().strip_suffix(&format!("\\end{{{name}}}"))
    {
        return Ok(format!("{begin}{}\\end{{{name}}}", convert_body(body, true)?));
    }
    let body = convert_body(formula, false)?;
    Ok(if is_display { format!("\\[{body}\\]") } else { format!("${body}$") })
}

fn convert_body(mut rest: &str, has_numbered_lines: bool) -> Result<String, String> {
    let mut tex = String::new();
    loop {
        let plain;
        (plain, rest) = rest.split_at(rest.find(['\\', '%', '#']).unwrap_or(rest.len()));
        tex.extend(groups(plain).iter().map(|group| in_math(group)));
        if rest.is_empty() {
            return Ok(tex);
        }
        if !rest.starts_with('\\') {
            return Err(format!("{} without a backslash", &rest[..1]));
        }
        let command;
        (command, rest) = split_command(rest);
        match command {
            "\\lt" => tex.push('<'),
            "\\gt" => tex.push('>'),
            _ if !KNOWN.contains(command) || display_name(command).is_some() => {
                return Err(command.into());
            }
            "\\tag" if !has_numbered_lines => return Err(command.into()),
            _ if command.starts_with("\\text") && command != "\\textstyle" => {
                let converted;
                (converted, rest) = convert_text(command, rest)?;
                tex += &converted;
            }
            _ => tex += command,
        }
    }
}

/// Converts the argument of a command such as `\text`, and returns what follows it too. A symbol
/// in it is set between two pieces of text, because it needs math mode.
fn convert_text<'a>(command: &str, after: &'a str) -> Result<(String, &'a str), String> {
    let mut chars = after.trim_start().strip_prefix('{').ok_or(command)?.chars();
    let mut text = String::new();
    let mut depth = 1;
    while depth > 0 {
        match chars.next().ok_or(command)? {
            '{' => depth += 1,
            '}' => depth -= 1,
            '~' => text.push(' '),
            '\\' => {
                let is_escaped = |c: &char| " #$%&_{}".contains(*c);
                let refusal = || format!("a command within {command}");
                text.push(chars.next().filter(is_escaped).ok_or_else(refusal)?);
            }
            c => text.push(c),
        }
    }
    let is_math = |group: &Vec<char>| needs_math(group[0]) || "<>|[]".contains(group[0]);
    let mut tex = String::new();
    for run in groups(&text).chunk_by(|a, b| is_math(a) == is_math(b)) {
        if is_math(&run[0]) {
            tex.extend(run.iter().map(|group| in_math(group)));
        } else {
            tex += &format!("{command}{{{}}}", in_text(&String::from_iter(run.concat())));
        }
    }
    Ok((format!("{{{tex}}}"), chars.as_str()))
}
