//! The daily job on random trees, against a model of what it may do.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Ran, Sandbox, case_of, skips_where_emulated};

#[derive(Clone, Debug, PartialEq)]
enum Node {
    File(String),
    Link(String),
}

type Tree = BTreeMap<String, Node>;

const INVALID: &str = "2 2 1\n1 9 0 1 5\n";
/// Another problem's input, which looks like a case that was cut short.
const FOREIGN: &str = "10 11 12\n";
const CUT: &str = "2 2 1\n1 1";
const PAST_OUR_LIMITS: &str = "6000 6000 1\n1 1 0 1 5\n";

fn random_tree(below: &mut impl FnMut(usize) -> usize) -> Tree {
    let mut tree = Tree::new();
    for _ in 0..4 + below(30) {
        let folder = ["t", "t", "t/a", "t/old", "o", "o/a", "o/far", "x"][below(8)];
        let stem = format!("{folder}/{}", below(4));
        let answer = format!("{}\n", 1 + below(3));
        let (extension, node) = match below(22) {
            0..4 => ("in", Node::File(case_of(1 + below(3)))),
            4 => ("in", Node::File(case_of(1 + below(3)).replace('\n', "\r\n"))),
            5 => ("in", Node::File(INVALID.into())),
            6 => ("in", Node::File("1 2\n".into())),
            7 => ("in.xz", Node::File("packed".into())),
            8 => ("out", Node::File(["notes\n", CUT][below(2)].into())),
            9 => ("out", Node::Link(format!("{}.out", below(4)))),
            10 => ("txt", Node::File(answer)),
            11 => ("in", Node::File([FOREIGN, PAST_OUR_LIMITS][below(2)].into())),
            12 => ("dat", Node::File("notes".into())),
            13 => ("in", Node::Link(format!("{}.out", below(4)))),
            14 if folder == "t/old" => ("out", Node::Link(format!("../{}.out", below(4)))),
            _ => ("out", Node::File(answer)),
        };
        tree.insert(format!("{stem}.{extension}"), node);
    }
    if below(6) == 0 {
        tree.retain(|path, _| !path.starts_with("t/a/"));
        tree.insert("t/a.zip".into(), Node::File("packed".into()));
    }
    if let Some(target) = ["../x", "../unmounted"].get(below(4)) {
        tree.insert("t/far".into(), Node::Link(target.to_string()));
    }
    tree
}

fn plant(sandbox: &Sandbox, tree: &Tree) {
    for (path, node) in tree {
        sandbox.write(path, if let Node::File(text) = node { text } else { "" });
        if let Node::Link(target) = node {
            std::fs::remove_file(sandbox.path(path)).unwrap();
            symlink(target, sandbox.path(path)).unwrap();
        }
    }
}

fn snapshot(sandbox: &Sandbox, folder: &str, tree: &mut Tree) {
    for child in std::fs::read_dir(sandbox.path(folder)).unwrap().flatten() {
        let name = format!("{folder}{}", child.file_name().display());
        if name.ends_with(".fishking-undo") {
            continue;
        } else if let Ok(target) = child.path().read_link() {
            tree.insert(name, Node::Link(target.display().to_string()));
        } else if child.path().is_dir() {
            snapshot(sandbox, &format!("{name}/"), tree);
        } else {
            tree.insert(name.clone(), Node::File(sandbox.read(&name)));
        }
    }
}

/// Returns the file that a path leads to, after following links.
fn resolve(tree: &Tree, path: &str) -> String {
    let mut path = match tree.get("t/far") {
        Some(Node::Link(target)) => path.replace("t/far", &target[3..]),
        _ => path.to_owned(),
    };
    for _ in 0..8 {
        if let Some(Node::Link(name)) = tree.get(&path) {
            let folder = path.rsplit_once('/').unwrap().0;
            path = format!("{folder}/{name}").replace("old/../", "");
        }
    }
    path
}

fn text<'a>(tree: &'a Tree, path: &str) -> &'a str {
    match tree.get(&resolve(tree, path)) {
        Some(Node::File(text)) => text,
        _ => "",
    }
}

fn answer_to(text: &str) -> Option<String> {
    (1..=3)
        .find(|&answer| text.replace('\r', "") == case_of(answer))
        .map(|answer| format!("{answer}\n"))
}

/// The model of pruning: whether this run has proof that the file may be deleted.
fn may_go(tree: &Tree, path: &str, flags: &str) -> bool {
    let (stem, extension) = path.split_once('.').unwrap();
    let top = if flags.contains("--out-dir") { "o/" } else { "t/" };
    let Some(stem) = stem.strip_prefix(top).map(|below| format!("t/{below}")) else { return false };
    let is_answer_name =
        |extension| extension == "out" || extension == "txt" && flags.contains("txt");
    let has_namesake = |extension| {
        let places = [format!("{stem}.{extension}"), format!("{top}{}.{extension}", &stem[2..])];
        !is_answer_name(extension) && places.iter().any(|place| tree.contains_key(place))
    };
    let is_unmounted = stem.starts_with("t/far") && resolve(tree, "t/far") == "unmounted";
    let is_packed = stem.starts_with("t/a/") && tree.contains_key("t/a.zip");
    let is_input_absent =
        !is_unmounted && !is_packed && !["in", "in.xz", "txt", "dat"].into_iter().any(has_namesake);
    let is_good = |name: &String| name.ends_with(".in") && answer_to(text(tree, name)).is_some();
    let folder = |path: &str| resolve(tree, path.rsplit_once('/').unwrap().0);
    let beside: Vec<&String> = tree.keys().filter(|other| folder(other) == folder(&stem)).collect();
    let is_foreign =
        beside.iter().any(|name| name.ends_with(".in")) && !beside.into_iter().any(is_good);
    flags.contains("--prune")
        && !is_foreign
        && is_answer_name(extension)
        && matches!(&tree[path], Node::File(text) if text.trim().parse::<u8>().is_ok())
        && (is_input_absent || [INVALID, FOREIGN, CUT].contains(&text(tree, &format!("{stem}.in"))))
        && !(flags.contains("--exclude") && stem.starts_with("t/old"))
        && !tree.keys().any(|other| other != path && resolve(tree, other) == path)
        && tree.keys().any(is_good)
}

/// Returns the paths that a run says it wrote, replaced or removed.
fn changes(ran: &Ran) -> Vec<String> {
    let change = |object: &serde_json::Value| match object["status"].as_str() {
        Some(status @ ("written" | "replaced")) => {
            Some(format!("{status} {}", object["answer_path"]))
        }
        _ => (object["type"] == "removed").then(|| format!("removed {}", object["path"])),
    };
    ran.json().iter().filter_map(change).collect()
}

#[test]
fn no_run_loses_a_file_or_spoils_an_answer_and_a_dry_run_foresees_it() {
    if skips_where_emulated("random trees") {
        return;
    }
    let mut removed = 0;
    for seed in 0..512 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let before = random_tree(&mut |count| random.next_u32() as usize % count);
        let all = [
            "--prune",
            "--force",
            "--strict",
            "--out-dir o",
            "--ext txt",
            "--exclude old",
            "--verify",
        ];
        let flags: Vec<&str> =
            (0..7).filter(|bit| seed >> bit & 1 == 1).map(|bit| all[bit]).collect();
        let line = format!("solve t --write --format json {}", flags.join(" "));
        let sandbox = Sandbox::new();
        plant(&sandbox, &before);
        let run = |line: &str| {
            let ran = sandbox.run(line);
            let mut tree = Tree::new();
            snapshot(&sandbox, "", &mut tree);
            (ran, tree)
        };
        let (dry, after_dry) = run(&format!("{line} --dry-run"));
        let (real, after) = run(&line);
        let context = format!("seed {seed}: {line}\n{before:#?}\n{real:#?}");
        assert!(after_dry == before && matches!(real.code, Some(0..=2)), "{context}");
        assert_eq!((dry.code, changes(&dry)), (real.code, changes(&real)), "{context}");
        for path in before.keys().filter(|path| !after.contains_key(*path)) {
            assert!(may_go(&before, path, &line), "{path} was lost by {context}");
            removed += 1;
        }
        for input in before.keys().filter(|path| path.ends_with(".in")) {
            let file = input.replace(".in", ".out");
            assert_eq!(after[input], before[input]);
            if answer_to(text(&before, input)).is_some_and(|answer| answer == text(&before, &file))
            {
                assert_eq!(text(&after, &file), text(&before, &file), "{file}: {context}");
            }
        }
        // Unpacking the undo zips restores exactly what was lost.
        let mut restored = Tree::new();
        for top in ["t", "o"] {
            for (name, text) in sandbox.undo(top) {
                restored.insert(resolve(&before, &format!("{top}/{name}")), Node::File(text));
            }
        }
        let mut lost = before.clone();
        lost.retain(|path, old| after.get(path) != Some(old));
        assert_eq!(restored, lost, "{context}");
        // A second run has nothing to do, unless the first gave a dangling link its target.
        if !real.column("kind").contains("read") {
            assert_eq!(run(&line).1, after, "{context}");
        }
    }
    assert!(removed > 50, "only {removed} files were removed");
}

/// A tree in several naming schemes at once, with links that give its folders second spellings.
fn tree_of_many_schemes(below: &mut impl FnMut(usize) -> usize) -> Tree {
    const SCHEMES: [(&str, &str); 12] = [
        ("#.in", "#.out"),
        ("#.in", "#.ans"),
        ("#.IN", "#.OUT"),
        ("#.txt", "#.out"),
        ("#.txt", "#.ANS"),
        ("test#.TXT", "test#.out"),
        ("#.inp", "#.res"),
        ("input_#.txt", "output_#.txt"),
        ("in/#.in", "out/#.out"),
        ("in/#.txt", "out/#.txt"),
        ("input/#.txt", "output/#.out"),
        ("inputs/deep/#", "outputs/deep/#"),
    ];
    let mut tree = Tree::from([("t/in/9.in".into(), Node::File(case_of(1)))]);
    for _ in 0..3 + below(14) {
        let folder = ["t", "t", "t/a"][below(3)];
        let number = below(4).to_string();
        let path = |name: &str| format!("{folder}/{}", name.replace('#', &number));
        let (input, answer) = SCHEMES[below(SCHEMES.len())];
        if below(6) > 0 {
            let text = if below(8) == 0 { INVALID.into() } else { case_of(1 + below(3)) };
            tree.insert(path(input), Node::File(text));
        }
        if below(4) > 0 {
            tree.insert(path(answer), Node::File(format!("{}\n", 1 + below(3))));
        }
    }
    tree.insert("alias".into(), Node::Link("t".into()));
    tree.insert("shortcut".into(), Node::Link("t/in".into()));
    tree
}

/// The files of a tree after every undo zip in it has been unpacked.
fn undone(sandbox: &Sandbox, after: &Tree) -> Tree {
    let mut tree = after.clone();
    for top in ["t", "t/in", "t/out", "t/output"] {
        for (name, text) in sandbox.undo(top) {
            tree.insert(format!("{top}/{name}"), Node::File(text));
        }
    }
    tree
}

#[test]
fn no_spelling_of_a_path_changes_a_result_and_the_undo_restores_every_answer() {
    if skips_where_emulated("random trees") {
        return;
    }
    let whole = ["./t", "t/", "t/in/..", "alias", "alias/", "t ./t", "t t/in", "./t/in/9.in t"];
    let part = ["./t/in/", "alias/in", "shortcut", "t/in shortcut/9.in", "t/in t/in/../in"];
    let mut changed = 0;
    for seed in 0..240 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |count: usize| random.next_u32() as usize % count;
        let before = tree_of_many_schemes(&mut below);
        let flags = ["", "", "--ext ans", "--pair *.inp=*.res --pair *.in=*.out"][below(4)];
        let spellings = match below(3) {
            0 => ["t/in", part[below(part.len())]],
            _ => ["t", whole[below(whole.len())]],
        };
        let results = spellings.map(|paths| {
            let sandbox = Sandbox::new();
            plant(&sandbox, &before);
            let check = sandbox.run(&format!("check {paths} {flags} --format json"));
            let mut statuses = Vec::from_iter(check.column("status").split(' ').map(String::from));
            statuses.sort();
            let line = format!("solve {paths} --write --force --prune {flags} --format json");
            let ran = sandbox.run(&line);
            let mut after = Tree::new();
            snapshot(&sandbox, "", &mut after);
            let context = format!("seed {seed}: {line}\n{before:#?}\n{ran:#?}");
            let restored = undone(&sandbox, &after);
            assert!(before.iter().all(|(path, node)| restored[path] == *node), "{context}");
            let lost = before.iter().filter(|&(path, node)| after.get(path) != Some(node)).count();
            let reported = ran.json().iter().filter(|object| object.get("held").is_some()).count();
            assert_eq!(reported, lost, "{context}");
            changed += lost;
            (check.code, statuses, ran.code, after)
        });
        assert_eq!(results[0], results[1], "seed {seed}: {spellings:?} {flags}\n{before:#?}");
    }
    assert!(changed > 400, "only {changed} files were changed");
}
