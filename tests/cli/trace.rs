//! Tests of `trace`.

use crate::support::{SAMPLE, SMALL, Sandbox};

#[test]
fn json_follows_the_first_sample() {
    let ran = Sandbox::new().pipe("trace --format json", SAMPLE).exits(0);
    assert_eq!(ran.column("caught"), "1 null 6 8 4 7");
    assert_eq!(ran.column("total"), "8 8 11 16 20 22");
    assert_eq!(ran.column("eaten"), "[] [5] [] [] [] []");
}

#[test]
fn a_second_shows_the_board_the_catch_and_the_meals() {
    let shown = Sandbox::new()
        .pipe("trace --seconds 1", "2 3 3\n2 1 0 1 4\n1 1 9 3 10\n2 3 2 4 5\n")
        .exits(0)
        .stdout;
    let expected = "
      ▼    2    3
  1 [→10]  ·    ·
  2  ↑4    ·   ←5
second 1: the angler catches shark 2 (size 10) in row 1; total 10
  after the move, shark 3 (size 5) eats shark 1 (size 4) at row 2, column 1
";
    assert!(shown.ends_with(expected), "{shown}");
}

#[test]
fn seconds_and_cases_are_chosen_and_numbered() {
    let sandbox = Sandbox::new();
    let ran = sandbox.pipe("trace --seconds 2..3 --format json", format!("{SAMPLE}{SMALL}"));
    assert_eq!((ran.column("case"), ran.column("second")), ("1 1 2".into(), "2 3 2".into()));
    sandbox.pipe("trace --seconds 7..9", SAMPLE).exits(2).says("ends after 6 seconds");
    sandbox.pipe("trace", "2 2 1\n").exits(1).says("too few sharks");
}

#[test]
fn the_picture_has_a_frame_a_second_and_is_the_one_in_the_readme() {
    let sandbox = Sandbox::with(&[("a.svg", "<svg/>")]);
    sandbox.pipe("trace --svg a.svg", SAMPLE).exits(0);
    assert_eq!(sandbox.read("a.svg").matches("class=\"frame\"").count(), 6);
    assert!(sandbox.read("a.svg") == include_str!("../../docs/sample-1.svg"));
}

#[test]
fn a_board_too_large_to_draw_gets_its_events_alone() {
    let sandbox = Sandbox::new();
    let shown = sandbox
        .pipe("trace --svg a.svg", "100 100 1\n50 60 0 1 7\n")
        .exits(0)
        .says("too large to draw")
        .stdout;
    assert!(
        shown.contains("too large to draw")
            && shown.contains("second 60: the angler catches shark 1")
    );
    assert_eq!(shown.lines().count(), 101);
    assert!(
        sandbox.read("a.svg").contains("too large to draw")
            && sandbox.read("a.svg").contains("catches 7")
    );
}

#[test]
fn a_suite_case_is_traced_by_its_name_and_its_speeds_are_shown() {
    let ran = Sandbox::new().run("trace 21-last-listed-eaten").exits(0);
    ran.shows("shark 1: ←2 starts at row 2, column 3, with speed 2").shows("total 2");
}

#[test]
fn a_picture_of_many_large_frames_is_not_one_long_strip() {
    let sandbox = Sandbox::new();
    sandbox.pipe("trace --svg a.svg", crate::support::still_board(20, 25)).exits(0);
    let svg = sandbox.read("a.svg");
    let side = |name: &str| {
        svg.split(name).nth(1).unwrap().split('"').nth(1).unwrap().parse::<u32>().unwrap()
    };
    assert!(side("width").max(side("height")) < 7000);
}
