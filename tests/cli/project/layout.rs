//! The project's own shape: imports that run one way, and links that lead somewhere.

use std::path::{Path, PathBuf};

/// The folders of `src/`, from the bottom up. Each may use only those before it.
const FOLDERS: [&str; 12] = [
    "solver", "console", "files", "batch", "generate", "trace", "runner", "bench", "problem",
    "answers", "judge", "cli",
];
/// The same rule within two of those folders.
const SOLVER: [&str; 6] = ["escape", "error", "hardware", "case", "parse", "engine"];
const FILES: [&str; 13] = [
    "kinds",
    "disk",
    "listing",
    "archive",
    "volume",
    "entry",
    "read",
    "naming",
    "folder_lock",
    "find",
    "write",
    "print",
    "flags",
];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn files_below(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(children) => children.flat_map(|child| files_below(&child.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// For each module in `folder`, its name and the name of each neighbour that it uses.
fn uses_within(folder: &str) -> Vec<(String, String)> {
    let start = root().join("src").join(folder);
    let mut uses = Vec::new();
    let is_code = |file: &PathBuf| file.extension().unwrap() == "rs" && !file.ends_with("tests.rs");
    for file in files_below(&start).into_iter().filter(is_code) {
        let below = file.strip_prefix(&start).unwrap();
        let own = Path::new(below.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let mut prefixes = vec![format!("crate::{}", folder.replace('/', "::"))];
        if !folder.is_empty() && below.iter().count() == 1 + usize::from(file.ends_with("mod.rs")) {
            prefixes.push("\nuse super::".into());
        }
        for rest in prefixes.iter().flat_map(|prefix| text.split(prefix).skip(1)) {
            // A group such as `{disk, read::text}` names several neighbours.
            let paths = rest.strip_prefix('{').map_or(vec![rest], |group| {
                group.split_once('}').unwrap().0.split(',').map(str::trim).collect()
            });
            for path in paths {
                let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                let is_module = start.join(used).join("mod.rs").exists()
                    || start.join(format!("{used}.rs")).exists();
                let is_exempt = ["mod", "lib", "python", "testing"].contains(&own);
                // Where names ignore case, the type `Entry` would be mistaken for `entry.rs`.
                let is_lower_case = used.starts_with(char::is_lowercase);
                if is_module && is_lower_case && !is_exempt && ![own, "testing"].contains(&used) {
                    uses.push((own.to_owned(), used.to_owned()));
                }
            }
        }
    }
    uses
}

#[test]
fn imports_run_one_way() {
    for (folder, layers) in [("", &FOLDERS[..]), ("solver/", &SOLVER), ("files/", &FILES)] {
        let uses = uses_within(folder);
        assert!(uses.len() > layers.len());
        for (user, used) in uses {
            let height = |name: &str| layers.iter().position(|layer| *layer == name).expect(name);
            assert!(height(&used) < height(&user), "{folder}{user} uses {folder}{used}");
        }
    }
    let users_of_bench = uses_within("").into_iter().filter(|(_, used)| used == "bench");
    assert_eq!(Vec::from_iter(users_of_bench), [("cli".into(), "bench".into())]);
}

/// A kind or a piece of advice is a constant of a shared type, so no import shows whose it is.
#[test]
fn no_folder_uses_the_error_kinds_of_a_later_one() {
    let source = |folder: &str| -> String {
        files_below(&root().join("src").join(folder))
            .iter()
            .flat_map(std::fs::read_to_string)
            .collect()
    };
    let mut constants = 0;
    for (height, folder) in FOLDERS.iter().enumerate() {
        let earlier: String = FOLDERS[..height].iter().map(|folder| source(folder)).collect();
        for rest in source(&format!("{folder}/kinds.rs")).split("    pub const ").skip(1) {
            let (name, rest) = rest.split_once(": ").unwrap();
            let path = format!("{}::{name}", rest.split_once(' ').unwrap().0);
            assert!(!earlier.contains(&path), "{path} belongs to {folder}");
            constants += 1;
        }
    }
    assert!(constants > 50);
}

fn anchors(markdown: &str) -> Vec<String> {
    let headings = markdown.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let mut pages = files_below(&root().join("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.extend(
        ["README.md", "README.ko.md", "CONTRIBUTING.md", "data/README.md"]
            .map(|name| root().join(name)),
    );
    let mut links = 0;
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file =
                if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_anchor =
                || anchors(&std::fs::read_to_string(&file).unwrap()).contains(&anchor.into());
            assert!(file.exists() && (anchor.is_empty() || has_anchor()), "{page:?}: {target}");
            links += 1;
        }
    }
    assert!(links > 30);
}
