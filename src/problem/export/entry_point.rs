//! Names a solution's files so that a judge's tools start the right one.
//!
//! The tools run the file called `main`, or else the first file by name. For Java they start the
//! class that is named like that file.

use crate::problem::{plain_name, with_unix_line_ends};
use crate::runner::build::BuildParts;
use crate::runner::java;
use crate::runner::languages::{Runtime, is_source};
use crate::runner::source::{Companion, Source};

/// Returns the files of one solution, with their paths. The first is the one to start.
pub fn files(source: &Source, build: Option<&BuildParts>) -> Vec<(String, Vec<u8>)> {
    let mut companions = Vec::new();
    for companion in source.companions.iter().filter(|own| is_needed(own, source, build)) {
        let place = companion.place.to_string_lossy().replace('\\', "/");
        companions.push((place, companion.text.clone()));
    }
    let extension = source.language.extensions[0];
    let mut files = match source.language.runtime {
        Runtime::Jvm => java_files(source, build, !companions.is_empty()),
        _ if companions.is_empty() || source.language.lists_sources => {
            vec![(format!("{}.{extension}", stem(source)), source.text.clone())]
        }
        _ => vec![(format!("main.{extension}"), source.text.clone())],
    };
    files.extend(companions);
    files.into_iter().map(|(path, text)| (path, with_unix_line_ends(&text))).collect()
}

/// Returns the stem of the solution's file, using only characters that every judge accepts.
pub fn stem(source: &Source) -> String {
    plain_name(&source.entry.path.file_stem().unwrap_or_default().to_string_lossy(), "solution")
}

/// Whether to pack a companion file. The tools compile every source that they find, so another
/// solution must be left out.
fn is_needed(companion: &Companion, source: &Source, build: Option<&BuildParts>) -> bool {
    if !source.language.lists_sources || !is_source(&companion.place) {
        return true;
    }
    let was_compiled = build.is_some_and(|build| build.other_units.contains(&companion.place));
    was_compiled
        || !companion.is_program && (build.is_none() || source.language.runtime != Runtime::Jvm)
}

fn java_files(
    source: &Source,
    build: Option<&BuildParts>,
    has_companions: bool,
) -> Vec<(String, Vec<u8>)> {
    let text = String::from_utf8_lossy(&source.text);
    let public_type = java::public_type(&text);
    let built_class = build.and_then(|build| build.main_class.clone());
    let class = built_class.or(public_type.clone()).unwrap_or("Main".into());
    let named = |name: &str| {
        let is_free = public_type.as_deref().is_none_or(|public| public == name);
        let text = if is_free { text.to_string() } else { java::without_public_type(&text) };
        (format!("{name}.java"), text.into_bytes())
    };
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if class == "Main" || is_plain(&class) && !has_companions {
        return vec![named(&class)];
    }
    // Any other class is started by our own `Main`, which uses reflection so that it can reach into
    // a package.
    let launcher = include_str!("programs/Main.java").replace("MAIN_CLASS", &class);
    let own_name = public_type.as_deref().filter(|&name| name != "Main" && is_plain(name));
    vec![("Main.java".into(), launcher.into_bytes()), named(own_name.unwrap_or("Solution"))]
}
