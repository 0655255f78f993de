//! Adds the solutions to a Kattis package: the setter's, or else our own.

use std::collections::HashSet;

use serde_json::{Map, json};

use super::entry_point;
use super::layouts::Platform;
use super::packing::Packing;
use crate::console::report::{CommandError, Kind, Result, show_path};
use crate::runner::source::Source;

pub fn add(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let settings = &package.settings;
    let platform = packing.layout.platform;
    let mut taken = HashSet::new();
    if !package.has_full_solution() {
        packing.add("submissions/accepted/solution.cpp", include_str!("programs/solution.cpp"));
    }
    let mut expectations = Map::new();
    for (index, source) in package.sources.iter().enumerate() {
        let points = settings.solutions[index].points;
        // A solution's folder says what result is expected of it. For one that fails, the older
        // formats need the exact verdict, which is not declared.
        let folder = match platform {
            _ if points == settings.total_points() => "accepted",
            Platform::Kattis | Platform::Bapctools => "rejected",
            Platform::KattisLegacy if points > 0 => "partially_accepted",
            _ => {
                let path = show_path(&source.entry.path);
                packing.lose(format!("it leaves out {path}, since it cannot expect its points"));
                continue;
            }
        };
        let files = entry_point::files(source, package.builds.get(index));
        if let Some(obstacle) = obstacle(&files, platform) {
            let cause = format!("{} could not run it, since {obstacle}", packing.layout.name);
            let error = CommandError::new(Kind::SOLUTION_FAILS, cause);
            packing.sink.error(&error.in_file(&source.entry.path));
        }
        let mut expected = Map::new();
        if !settings.subtasks.is_empty() {
            expected.insert("score".into(), json!(points));
        }
        // Format 2025-09 would otherwise look for `__main__.py`.
        if files.len() > 1 && files[0].0 == "main.py" {
            expected.insert("entrypoint".into(), json!("main.py"));
        }
        let path = add_files(packing, source, files, folder, &mut taken);
        if !expected.is_empty() {
            expectations.insert(path, expected.into());
        }
    }
    if platform == Platform::Kattis && !expectations.is_empty() {
        packing.add_yaml("submissions/submissions.yaml", expectations.into())?;
    }
    Ok(())
}

/// Returns the reason why the judge could not run a solution with these files, if there is one.
fn obstacle(files: &[(String, Vec<u8>)], platform: Platform) -> Option<String> {
    let (entry, _) = &files[0];
    let others = || files[1..].iter().map(|(path, _)| path);
    if others().any(|path| path.eq_ignore_ascii_case(entry)) {
        return Some(format!("it must be packed as {entry}; rename the other file of that name"));
    }
    let nested = others().find(|path| platform == Platform::DomJudge && path.contains('/'))?;
    Some(format!("it takes no file in a subfolder; move {} up", show_path(nested.as_ref())))
}

/// Adds a solution's files, and returns its path below `submissions`. It gets a folder, unless it
/// is a single file that keeps its name and that name is not `taken`.
fn add_files(
    packing: &mut Packing,
    source: &Source,
    files: Vec<(String, Vec<u8>)>,
    folder: &str,
    taken: &mut HashSet<String>,
) -> String {
    let stem = entry_point::stem(source);
    let own_name = format!("{stem}.{}", source.language.extensions[0]);
    let path = format!("{folder}/{own_name}");
    if let [(name, text)] = files.as_slice()
        && *name == own_name
        && taken.insert(path.to_lowercase())
    {
        packing.add(format!("submissions/{path}"), text.as_slice());
        return path;
    }
    let mut path = format!("{folder}/{stem}");
    while !taken.insert(path.to_lowercase()) {
        path = format!("{path}-{}", taken.len());
    }
    // DOMjudge finds a solution of several files only by the zip's entry for its folder.
    packing.add(format!("submissions/{path}/"), "");
    for (name, text) in files {
        packing.add(format!("submissions/{path}/{name}"), text);
    }
    path
}
