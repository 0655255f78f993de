//! `solve --stats`, and the column `warning`.

use crate::support::{FIVE, SAMPLE, Sandbox};

fn folder() -> Sandbox {
    let on_windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let both = format!("{FIVE}{SAMPLE}");
    Sandbox::with(&[
        ("t/1.in", SAMPLE),
        ("t/2.in", &on_windows),
        ("t/3.in", "2 2 0\n"),
        ("t/4.in", &both),
    ])
}

#[test]
fn every_engine_counts_alike_and_a_repeat_names_the_first() {
    let sandbox = folder();
    // After each second's catch, 7, 7, 5, 4, 3 and 2 of its sharks are alive.
    let sample = "5\t1\t2\t28";
    let table = format!(
        "22\tt/1.in\t{sample}\t\n22\tt/2.in\t{sample}\tt/1.in\n0\tt/3.in\t0\t0\t0\t0\t\n\
         5\tt/4.in\t1\t0\t0\t0\t\n22\tt/4.in\t{sample}\tt/1.in\n"
    );
    for engine in ["auto", "serial", "parallel", "reference"] {
        sandbox.run(&format!("solve t --stats --verify --engine {engine}")).exits(0).prints(&table);
    }
    let ran = sandbox.run("solve t --stats --write --format json").exits(0);
    assert_eq!(ran.column("moves"), "28 28 0 0 28");
    assert!(ran.json()[0].as_object().unwrap()["duplicate_of"].is_null());
    sandbox.pipe("solve --stream --stats", FIVE.repeat(2)).shows("5\t-\t1\t0\t0\t0\t-\n");
}

#[test]
fn a_folder_ends_with_its_spread_its_heaviest_and_its_repeats() {
    let sandbox = folder();
    sandbox
        .run("solve t --stats")
        .says("1–9  ██████████████ 4")
        .says("heaviest\n          28         8  t/1.in\n           0         0  t/3.in\n")
        .says("5 cases: 2 repeats, and 1 with the answer 0");
    assert_eq!(sandbox.run("solve t --stats -q").stderr, "");
}

#[test]
fn each_row_of_a_table_has_its_own_warnings() {
    let wide = format!("{FIVE}2 101 0\n{}", FIVE.trim_end());
    let sandbox =
        Sandbox::with(&[("1.in", &wide), ("2.in", FIVE), ("2.out", "\"5\",\n"), ("3.in", "x")]);
    sandbox
        .run("solve . --stats --format csv")
        .shows("answer,error,caught,eaten,survivors,moves,duplicate_of,warning\r\n")
        .shows("1.in,1,2,2,1,5,,1,0,0,0,,\r\n")
        .shows("1.in,2,2,101,0,0,,0,0,0,0,,beyond_statement\r\n")
        .shows("1.in,no_final_newline\r\n");
    sandbox
        .run("check . --format csv")
        .shows("answer_path,error,warning\r\n")
        .shows("1.out,,beyond_statement\r\n")
        .shows("2.out,,answer_form\r\n");
}

#[test]
fn gen_says_when_all_of_its_cases_are_the_same() {
    let sandbox = Sandbox::new();
    sandbox
        .run("gen a --count 9 --rows 2 --cols 2 --sharks 0")
        .exits(0)
        .says("all 9 cases are the");
    assert!(!sandbox.run("gen b --count 9 --shape tiny").stderr.contains("same"));
}
