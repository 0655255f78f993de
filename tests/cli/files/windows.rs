//! Tests of behaviour that only Windows has.

use crate::support::{SAMPLE, SMALL, Sandbox};

#[test]
fn wildcards_are_expanded_and_paths_have_one_separator() {
    let sandbox = Sandbox::with(&[
        ("테스트/[1].in", SAMPLE),
        ("테스트/2.IN", SMALL),
        ("테스트/2.out", "4\n"),
    ]);
    for line in
        [r"solve 테스트\*.in", "solve 테스트/*.in", "solve 테스트/", "solve 테스트 --glob *.in"]
    {
        assert_eq!(
            sandbox.run(line).exits(0).stdout,
            "4\t테스트\\2.IN\n22\t테스트\\[1].in\n",
            "{line}"
        );
    }
    sandbox.run(r"solve 테스트\*.txt").exits(2).says("*.txt");
}
