//! Works out what Java needs to know: the name that a source file must have, and the class to
//! start.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Returns the name of the top-level type that is declared `public`. The file must be named after
/// it.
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

/// Returns the same program without a public top-level type, so that its file may have any name.
pub fn without_public_type(source: &str) -> String {
    let mut source = source.to_owned();
    let code = top_level_code(&source);
    let mut starts = code.match_indices("public").map(|(start, _)| start);
    let is_word = |&start: &usize| code[start + "public".len()..].starts_with(char::is_whitespace);
    if let Some(start) = starts.find(is_word) {
        source.replace_range(start..start + "public".len(), "      ");
    }
    source
}

/// Writes a jar that contains only a manifest, which names the class to start in the jar's own
/// folder.
pub fn write_starter(jar: &Path, class: &str) -> io::Result<()> {
    let mut manifest = "Manifest-Version: 1.0\nClass-Path: ./\nMain-Class: ".to_owned();
    // A manifest line may have 72 bytes, and continues on the next line after a space.
    let parts: Vec<String> =
        Vec::from_iter(class.chars()).chunks(14).map(String::from_iter).collect();
    manifest += &(parts.join("\n ") + "\n");
    let mut archive = zip::ZipWriter::new(fs::File::create(jar)?);
    archive.start_file("META-INF/MANIFEST.MF", zip::write::SimpleFileOptions::default())?;
    archive.write_all(manifest.as_bytes())?;
    Ok(archive.finish().map(drop)?)
}

/// Replaces the source's comments, its literals, and everything inside braces with spaces.
fn top_level_code(mut rest: &str) -> String {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    let mut depth = 0_usize;
    while let Some(c) = rest.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
            let after = past(&rest[start.len()..], end, !start.starts_with('/'));
            code += &" ".repeat(rest.len() - after.len());
            rest = after;
            continue;
        }
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            code.push(c)
        } else {
            code += &" ".repeat(c.len_utf8())
        }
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

/// Finds the compiled class below `folder` that has a `main`, and returns it with its package. Only
/// classes from the solution's own file count. If several have one, `Main` is preferred, and then
/// the class that the file is named after.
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
                // A class file's constant pool stores each name as a tag of 1, a length, and the
                // text.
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
        let hidden =
            super::without_public_type(&format!("{decoys} /* 가 */ public class 낚시 {{}}"));
        assert_eq!(hidden, format!("{decoys} /* 가 */        class 낚시 {{}}"));
    }
}
