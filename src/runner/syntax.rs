//! The little that is parsed from a source's text: whether it is a program, and which files it
//! refers to.

use super::languages::{Language, Runtime};

/// The starts of top-level Python or JavaScript lines that only declare something.
const DECLARING: [&str; 20] = [
    "#", "//", "/*", "*", "@", "\"", "'", ")", "]", "}", "import ", "from ", "def ", "class ",
    "function", "async ", "export", "module.", "sys.set", "sys.path",
];
const PRINTING: [&str; 3] = ["print", "console.log", "stdout"];
const IMPORTING: [&str; 5] = ["include", "import", "require", "mod", "from"];

/// Returns the text after each occurrence of `word` as a whole word.
fn after_each<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).filter_map(move |(start, _)| {
        let rest = &text[start + word.len()..];
        (!text[..start].ends_with(is_letter) && !rest.starts_with(is_letter)).then_some(rest)
    })
}

/// Removes everything between these two marks.
fn without(text: &str, [start, end]: [&str; 2]) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(start)
        && let Some((_, after)) = inside.split_once(end)
    {
        kept.extend([before, "\n"]);
        rest = after;
    }
    kept + rest
}

/// Whether a source is a program. A script has no `main`. So a script that another file refers to
/// must both do something and print, and any other script needs only one of the two.
pub fn has_entry_point(text: &str, language: &Language, is_named: bool) -> bool {
    if language.runtime != Runtime::Interpreter {
        let code = without(&without(text, ["//", "\n"]), ["/*", "*/"]);
        return after_each(&code, "main").any(|rest| rest.trim_start().starts_with('('));
    }
    let code = without(&without(text, ["\"\"\""; 2]), ["'''"; 2]);
    let prints = |text: &str| PRINTING.iter().any(|word| after_each(text, word).next().is_some());
    let does_something = |line: &str| {
        let is_declaration = DECLARING.iter().any(|start| line.starts_with(start));
        let is_assignment = line.split('(').next().is_some_and(|start| {
            start.contains('=') && !["if ", "while "].iter().any(|word| start.starts_with(word))
        });
        line.starts_with(|c: char| !c.is_whitespace())
            && !is_declaration
            && (!is_assignment || prints(line))
    };
    let acts = code.lines().any(does_something);
    if is_named { acts && prints(&code) } else { acts || prints(&code) }
}

/// Returns the parts of a source that can refer to another file. Java needs no import for a class
/// in the same folder.
pub fn references(text: &str, language: &Language) -> String {
    let is_import = |line: &&str| IMPORTING.iter().any(|word| after_each(line, word).count() > 0);
    match language.runtime {
        Runtime::Jvm => text.to_owned(),
        _ => text.lines().filter(is_import).collect::<Vec<&str>>().join("\n"),
    }
}

pub fn names(references: &str, name: &str) -> bool {
    !name.is_empty() && after_each(references, name).next().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_are_told_from_their_parts() {
        for (name, text, is_named, is_program) in [
            ("a.c", "// x\nsigned main\n() {}", false, true),
            ("a.c", "int remain(); // main()\n/* int main() {} */", false, false),
            ("a.py", "from solver import run\nrun()", false, true),
            ("a.py", "'''Words\nmore words'''\nN = 5\ndef f():\n    return 1", false, false),
            ("a.py", "import sys\nsys.setrecursionlimit(9)\ndef f():\n    print(1)", true, false),
            ("a.py", "def f():\n    print(1)\nif __name__ == '__main__':\n    f()", true, true),
            ("a.js", "const f = () => {\n  console.log(1);\n};\nmodule.exports = f;", true, false),
        ] {
            let language = Language::of(name.as_ref()).unwrap();
            assert_eq!(has_entry_point(text, language, is_named), is_program, "{text}");
        }
    }
}
