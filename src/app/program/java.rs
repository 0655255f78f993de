//! What Java needs to be told: the name that a source file must have, and the class to start.

use std::fs;
use std::path::Path;

/// The name of the top-level type that is declared `public`, after which the file must be named.
pub fn public_type(source: &str) -> Option<String> {
    let code = top_level_code(source);
    let mut is_public = false;
    let mut words = code
        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        match word {
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" if is_public => {
                return words.next().map(str::to_owned);
            }
            _ => {}
        }
    }
    None
}

/// The source without its comments, its literals, and whatever lies within braces.
fn top_level_code(mut rest: &str) -> String {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    let mut depth = 0_usize;
    while let Some(c) = rest.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = past(&rest[start.len()..], end, !start.starts_with('/'));
            code.push(' ');
            continue;
        }
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        code.push(if depth == 0 { c } else { ' ' });
        rest = &rest[c.len_utf8()..];
    }
    code
}

fn past<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut chars = text.chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(end) {
            return rest;
        }
        match chars.next() {
            None => return "",
            Some('\\') if has_escapes => _ = chars.next(),
            Some(_) => {}
        }
    }
}

/// The compiled class below `folder` that has a `main`, with its package. Where several have,
/// `Main` comes first, and then the one that the file is named after. Only that file's count.
pub fn main_class(folder: &Path, file_stem: &str) -> Option<String> {
    let mut found = Vec::new();
    let mut waiting = vec![(folder.to_owned(), String::new())];
    while let Some((folder, package)) = waiting.pop() {
        for child in fs::read_dir(folder).ok()?.flatten() {
            let path = child.path();
            let name = child.file_name().to_string_lossy().into_owned();
            if path.is_dir() {
                waiting.push((path, format!("{package}{name}.")));
            } else if let Some(class) = name.strip_suffix(".class") {
                // A class file's table of names has each as a tag of 1, a length, and the text.
                let bytes = fs::read(&path).ok()?;
                let has = |text: &[u8]| memchr::memmem::find(&bytes, text).is_some();
                let file_name = format!("{file_stem}.java");
                let own_file = [&[1, 0, file_name.len() as u8], file_name.as_bytes()].concat();
                if has(b"\x01\x00\x04main") && has(&own_file) {
                    let takes_arguments = has(b"([Ljava/lang/String;)V");
                    found.push((
                        !takes_arguments,
                        class != "Main",
                        class != file_stem,
                        format!("{package}{class}"),
                    ));
                }
            }
        }
    }
    found.into_iter().min().map(|(.., class)| class)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_top_level_declaration_names_the_file() {
        let decoys = "// public class A\nclass B { char c = '\\''; String s = \"} public \
                      class C\"; \
                      public class D {} }";
        assert_eq!(super::public_type(decoys), None);
        assert_eq!(
            super::public_type(&format!("{decoys} public /* */ final class 낚시_1{{}}")).unwrap(),
            "낚시_1"
        );
    }
}
