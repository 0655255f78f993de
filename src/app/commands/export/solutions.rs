//! The solutions in a Kattis package: the setter's, or else ours.

use std::collections::HashSet;

use serde_json::{Map, json};

use super::layouts::Platform;
use super::packing::Packing;
use crate::app::problem::plain_name;
use crate::app::program::source::Source;
use crate::app::report::{Result, show_path};

pub fn add(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let platform = packing.layout.platform;
    let mut taken = HashSet::new();
    if package.full_solutions().next().is_none() {
        packing.add("submissions/accepted/solution.cpp", include_str!("programs/solution.cpp"));
    }
    let mut scores = Map::new();
    for (source, points) in &package.solutions {
        // A solution's folder says what is expected of it. For one that fails, the older formats
        // want the very verdict, which is not declared.
        let folder = match platform {
            _ if *points == package.settings.total_points() => "accepted",
            Platform::Kattis | Platform::Bapctools => "rejected",
            Platform::KattisLegacy if *points > 0 => "partially_accepted",
            _ => {
                let path = show_path(&source.entry.path);
                packing.lose(format!("it leaves out {path}, since it cannot expect its points"));
                continue;
            }
        };
        let path = add_source(packing, source, folder, &mut taken);
        scores.insert(path, json!({"score": points}));
    }
    if platform == Platform::Kattis && !package.settings.subtasks.is_empty() && !scores.is_empty() {
        packing.add_yaml("submissions/submissions.yaml", scores.into())?;
    }
    Ok(())
}

/// Returns its path below `submissions`. Java needs its file's own name, so a solution whose name
/// is `taken` gets a folder, as does one of several files.
fn add_source(
    packing: &mut Packing,
    source: &Source,
    folder: &str,
    taken: &mut HashSet<String>,
) -> String {
    let stem = source.entry.path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = plain_name(&stem, "solution");
    let name = format!("{stem}.{}", source.language.extensions[0]);
    let mut path = format!("{folder}/{name}");
    if source.companions.is_empty() && taken.insert(path.to_lowercase()) {
        packing.add(format!("submissions/{path}"), source.text.as_slice());
        return path;
    }
    path = format!("{folder}/{stem}-{}", taken.len() + 1);
    taken.insert(path.clone());
    packing.add(format!("submissions/{path}/{name}"), source.text.as_slice());
    for companion in source.companions.iter().filter(|companion| !companion.is_program) {
        let place = companion.place.to_string_lossy().replace('\\', "/");
        packing.add(format!("submissions/{path}/{place}"), companion.text.as_slice());
    }
    path
}
