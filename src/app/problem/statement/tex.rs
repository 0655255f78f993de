//! Markdown to TeX. Outside a formula, a command that the setter typed stays text.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::marks::SUPERSCRIPTS;
use super::{formula, markup};

const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// Each character that TeX has only as a command in a formula, with that command.
const SYMBOLS: [(char, &str); 22] = [
    ('⌊', "lfloor"),
    ('⌋', "rfloor"),
    ('⌈', "lceil"),
    ('⌉', "rceil"),
    ('∑', "sum"),
    ('≤', "le"),
    ('≥', "ge"),
    ('≠', "ne"),
    ('×', "times"),
    ('÷', "div"),
    ('·', "cdot"),
    ('⋅', "cdot"),
    ('…', "ldots"),
    ('±', "pm"),
    ('≈', "approx"),
    ('∈', "in"),
    ('∞', "infty"),
    ('→', "rightarrow"),
    ('←', "leftarrow"),
    ('↑', "uparrow"),
    ('↓', "downarrow"),
    ('∼', "sim"),
];

fn command_for(symbol: char) -> Option<&'static str> {
    SYMBOLS.iter().find(|(known, _)| *known == symbol).map(|(_, command)| *command)
}

/// For a raised or lowered character, TeX's mark for that and the plain character.
fn script_of(c: char) -> Option<(char, char)> {
    let digit_in = |digits: [char; 10]| {
        char::from_digit(digits.iter().position(|&digit| digit == c)? as u32, 10)
    };
    match c {
        '⁻' => Some(('^', '-')),
        '⁺' => Some(('^', '+')),
        'ⁿ' => Some(('^', 'n')),
        _ => Some('^').zip(digit_in(SUPERSCRIPTS)).or(Some('_').zip(digit_in(SUBSCRIPTS))),
    }
}

/// Whether the judges' TeX has this character. It has no Hangul.
pub fn can_set(c: char) -> bool {
    c <= 'ž' || "–—‘’“”−".contains(c) || command_for(c).is_some() || script_of(c).is_some()
}

/// The first thing in a statement that TeX would lose.
pub fn first_loss(markdown: &str) -> Option<String> {
    let lost_character =
        |text: &str| text.chars().find(|&c| !can_set(c)).map(|c| format!("the character {c:?}"));
    let mut pictures = 0;
    markup::events(markdown).find_map(|(event, _)| {
        pictures += i32::from(matches!(event, Event::Start(Tag::Image { .. })));
        pictures -= i32::from(event == Event::End(TagEnd::Image));
        match event {
            _ if pictures > 0 => None,
            Event::InlineMath(text) | Event::DisplayMath(text) => {
                let part = formula::for_tex(&text).err();
                part.map(|part| format!("`{part}` in the formula ${text}$"))
                    .or(lost_character(&text))
            }
            Event::Text(text) | Event::Code(text) => lost_character(&text),
            Event::Start(Tag::Link { dest_url, .. }) => lost_character(&dest_url),
            _ => None,
        }
    })
}

/// The body of a statement for Kattis's own document class. Its pictures lie beside it.
pub fn tex(title: &str, markdown: &str) -> String {
    let mut address = String::new();
    let mut tex = format!("\\problemname{{{}}}\n\n", tex_text(&title.replace('\n', " ")));
    let mut is_code = false;
    let mut is_first_cell = true;
    let mut is_picture = false;
    for (event, _) in markup::events(markdown) {
        tex += &match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_picture = true;
                format!("\\includegraphics[width=0.8\\textwidth]{{{dest_url}}}")
            }
            // The description is for those who cannot see it, and has no place on paper.
            event if is_picture => {
                is_picture = event != Event::End(TagEnd::Image);
                String::new()
            }
            Event::InlineMath(formula) => format!("${}$", tex_formula(&formula)),
            Event::DisplayMath(formula) if formula::is_its_own_display(&formula) => {
                tex_formula(formula.trim())
            }
            // Paper cannot be clicked, so a link's address follows its text.
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                if !matches!(link_type, LinkType::Autolink | LinkType::Email) {
                    address = format!(" (\\texttt{{{}}})", tex_text(&dest_url));
                }
                String::new()
            }
            Event::End(TagEnd::Link) => std::mem::take(&mut address),
            Event::DisplayMath(formula) => format!("\\[{}\\]", tex_formula(&formula)),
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
    let chars = Vec::from_iter(text.chars());
    for group in chars.chunk_by(in_one_script) {
        let c = group[0];
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', c]),
            '\\' => tex += "\\textbackslash{}",
            '^' => tex += "\\textasciicircum{}",
            '~' => tex += "\\textasciitilde{}",
            '<' | '>' | '|' | '[' | ']' => tex += &format!("${c}$"),
            _ if command_for(c).is_some() || script_of(c).is_some() || c == '−' => {
                tex += &format!("\\ensuremath{{{}}}", tex_symbols(group));
            }
            _ => tex.push(if can_set(c) { c } else { '?' }),
        }
    }
    tex
}

fn tex_formula(formula: &str) -> String {
    let Ok(formula) = formula::for_tex(formula) else { return "?".into() };
    Vec::from_iter(formula.chars()).chunk_by(in_one_script).map(tex_symbols).collect()
}

fn in_one_script(a: &char, b: &char) -> bool {
    script_of(*a).zip(script_of(*b)).is_some_and(|(a, b)| a.0 == b.0)
}

/// One character of a formula, or several that are raised or lowered together.
fn tex_symbols(group: &[char]) -> String {
    let c = group[0];
    if let Some((mark, _)) = script_of(c) {
        let plain = group.iter().filter_map(|&c| Some(script_of(c)?.1));
        return format!("{mark}{{{}}}", String::from_iter(plain));
    }
    match command_for(c) {
        Some(command) => format!("\\{command} "),
        None if c == '−' => "-".into(),
        None if can_set(c) => c.into(),
        None => "?".into(),
    }
}
