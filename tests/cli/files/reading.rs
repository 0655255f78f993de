//! Each form of input, and each error.

use crate::support::{SAMPLE, SMALL, Sandbox};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    SAMPLE.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_saved_form_gives_the_same_answer() {
    let crlf = SAMPLE.replace('\n', "\r\n");
    let texts = [
        crlf.clone(),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.trim_end().into(),
        format!("{crlf}\x1a"),
        format!("{}\x1a", SAMPLE.trim_end()),
        format!("\u{feff}{crlf}"),
        SAMPLE.replace('\n', "\u{200b}\n\u{feff}").replace("4 6", "0\u{200b}4 6"),
        format!("\n \n{}", SAMPLE.replace('\n', "\n\n\t\n")),
        SAMPLE.replace(' ', "\t"),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.replace(' ', "\u{3000}"),
        SAMPLE.replace(' ', ";"),
        SAMPLE.replace(' ', ",").replacen('\n', ",,\n", 1) + ",,,,\n",
        each_line(|line| format!("\"{}\"", line.replace(' ', "\",\""))),
        each_line(|line| format!("   {}  ", line.replace(' ', "    "))),
        SAMPLE.replace(' ', " +00000000000000000000000"),
        each_line(|line| format!("{line} # 1 2 3")),
        each_line(|line| format!("{line}// 9")),
        format!("# 2 2 0\n// 1 1 1 1 1\n{SAMPLE}"),
        each_line(|line| format!("// {line}")),
        each_line(|line| format!("  ## {line} # a shark")),
        format!("예제 입력 1\n```text\n{SAMPLE}```\n예제 출력 1\n99\nans: 10\n"),
        format!("[Input]\nR C M\n{}", SAMPLE.replacen('\n', "\nr c s d z\n", 1)),
        format!("1\n{SAMPLE}"),
        SAMPLE.replace('\n', " "),
        SAMPLE.replace(' ', "\n"),
        format!("# 5\n{}", SAMPLE.replace(' ', "\n")),
        SAMPLE.replace('\n', " ").replacen("8 ", "8\n", 1),
    ];
    let cp949_note = [b"\xbf\xb9\xc1\xa6 1\r\n", crlf.as_bytes()].concat();
    let encoded = [
        utf16(&crlf, u16::to_le_bytes),
        utf16(&format!("예제\n{SAMPLE}"), u16::to_be_bytes),
        cp949_note,
    ];
    let sandbox = Sandbox::new();
    for form in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let ran = sandbox.pipe("solve --verify", &form);
        assert_eq!(
            (ran.code, &*ran.stdout),
            (Some(0), "22\n"),
            "{}\n{ran:?}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn several_cases_get_an_answer_each() {
    let sandbox = Sandbox::new();
    for text in
        [format!("{SAMPLE}{SMALL}"), format!("2\nCase 1:\n{SAMPLE}\n7\n\nCase 2:\n{SMALL}-1\n")]
    {
        sandbox.pipe("solve", text).exits(0).prints("22\n4\n");
    }
}

#[test]
fn each_error_has_its_place_kind_and_cause() {
    let errors = [
        ("", "1:1", "no_case", "empty"),
        ("just words\n", "1:1", "no_case", "R C M"),
        ("2 2 2\n1 1 0 1 1\n", "1:5", "too_few_sharks", "M is 2, but the case ends after 1"),
        ("5000 5000 25000000\n", "1:11", "too_few_sharks", "25000000"),
        ("2 2 1 1 1 0 1", "1:5", "too_few_sharks", "takes 8 numbers, but the input contains 7"),
        ("2 2 1\n1 1 0 1 1\n2 2 0 1 2\n", "3:1", "stray_numbers", "more sharks than M, which is 1"),
        ("2 2 0\n7 7\n", "2:1", "stray_numbers", "2 numbers outside a case"),
        ("2 2\n", "1:1", "field_count", "found 2"),
        ("2 2 1\n  1 1 0 1\n", "2:3", "field_count", "shark 1 of 1, found 4"),
        ("2 2 2\n1 1 0 1\n1 2 2 0 1 2\n", "2:1", "field_count", "found 4"),
        ("3\n2 2 0\n2 2 0\n", "1:1", "case_count", "is 3, but the input contains 2 cases"),
        ("100 1OO 0\n2 2 0\n", "1:5", "not_a_number", "`1OO`"),
        ("2 2 0\n1 1 0 1 99 <- new\n", "2:12", "not_a_number", "`<-`"),
        ("2 2 1\nshark 1:\n", "2:1", "not_a_number", "`shark 1:`"),
        ("c,r,s,d,z\n3,3,2\n1,2,0,1,5\n1,3,0,1,9\n", "1:1", "field_count", "order `c r s d z`"),
        ("2 3 1\n# col row speed dir size\n1 2 0 1 5\n", "2:1", "field_count", "order `r c s d z`"),
        ("C R M\n3 2 0\n", "1:1", "field_count", "order `R C M`"),
        ("2 2 1\n1 1 0 1 1.000\n", "2:9", "out_of_range", "thousands"),
        ("2 2 1\n1 1 0 1 1'000\n", "2:9", "not_a_number", "`1'000`"),
        ("2 2 2\n1 1 0 1 1\n// 1 2 0 1 2\n", "1:5", "too_few_sharks", "M is 2"),
        ("2 2 0\n\0\0\n", "2:1", "encoding", "NUL"),
        (
            "5001 2 0\n",
            "1:1",
            "out_of_range",
            "is 5001, but must be 1 to 5000 (the solver's limit)",
        ),
        ("2 0 0\n", "1:3", "out_of_range", "columns C is 0"),
        ("2 2 5\n", "1:5", "out_of_range", "is 5, but must be 0 to 4"),
        ("2 3 1\r\n3 1 0 1 1\r\n", "2:1", "out_of_range", "row r is 3, but must be 1 to 2"),
        ("2 3 1\n1\u{3000}4 0 1 1\n", "2:3", "out_of_range", "column c is 4, but must be 1 to 3"),
        ("2 2 1\n1 1 -1 1 1\n", "2:5", "out_of_range", "-1, a negative number"),
        ("2 2 1\n1 1 1.5 1 1\n", "2:5", "out_of_range", "1.5, not written as a whole number"),
        ("2 2 1\n1 1 1000000001 1 1\n", "2:5", "out_of_range", "0 to 1000000000"),
        ("2 2 1\n1 1 0 5 1\n", "2:7", "out_of_range", "direction d is 5, but must be 1 to 4"),
        ("2 2 1\n1 1 0 1 18446744073709551617\n", "2:9", "out_of_range", "18446744073709551617"),
        ("2 2 2\n1 2 0 1 1\n\n1 2 0 1 2\n", "4:1", "shared_cell", "on line 2 and on line 4"),
    ];
    let sandbox = Sandbox::new();
    for (text, place, kind, cause) in errors {
        sandbox.write("bad.in", text);
        sandbox
            .run("solve bad.in")
            .exits(1)
            .prints("")
            .says(&format!("bad.in:{place}: "))
            .says(cause);
        let ran = sandbox.run("solve bad.in --format json").exits(1);
        assert_eq!(ran.column("type") + " " + &ran.column("kind"), format!("error {kind}"));
        assert_eq!(ran.column("line") + ":" + &ran.column("column"), place);
    }
}

#[test]
fn a_later_error_leaves_the_whole_file_without_answers() {
    Sandbox::new().pipe("solve", format!("{SAMPLE}2 2 1\n")).exits(1).prints("");
}

#[test]
fn cut_utf16_is_an_error() {
    let text = utf16(SAMPLE, u16::to_le_bytes);
    Sandbox::new().pipe("solve", &text[..text.len() - 3]).exits(1).says("cut off");
}

#[test]
fn quoted_input_is_short_and_escaped() {
    let ran = Sandbox::new().pipe("solve", format!("2 2 \x1b[2J{}\n", "x".repeat(10_000))).exits(1);
    assert!(
        ran.stderr.contains("\\u{1b}[2Jxxx")
            && !ran.stderr.contains('\x1b')
            && ran.stderr.len() < 200
    );
}

#[test]
fn a_file_past_two_gibibytes_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.in")).unwrap().set_len((2 << 30) + 1).unwrap();
    sandbox.run("solve huge.in").exits(1).says("larger than 2 GiB");
}

#[test]
fn a_case_is_found_in_pastes_and_source_files() {
    let sandbox = Sandbox::new();
    for text in [
        "2 초\t256 MB\t1200\t500\t400\t40.125%\n\n예제 입력 1\n2 3 1\n1 2 0 1 7\n예제 출력 1\n7\n",
        "17143\n낚시왕\n2 3 1\n1 2 0 1 7\n",
        "/*\nup down right left\n1 2 3 4\n*/\n/*\n2 3 1\n1 2 0 1 7\n*/\n",
        "/*\n1 2 3 4\n*/\n// 2 3 1\n// 1 2 0 1 7\n",
        "int a[5] = { 0,1,2,3,4 }, b[5] = { 4,3,2,1,0 };\n/*\n2 3 1\n1 2 0 1 7\n*/\n",
        "int dx[] =\n{ 0, 1, 0 };\n/*\n2 3 1\n1 2 0 1 7\n*/\n",
        "/**\n * 2 3 1\n * 1 2 0 1 7\n */\n",
        "> 2 3 1\n> 1 2 0 1 7\n",
        "/* 2 3 1\n1 2 0 1 7 */\n",
        "const text = `2 3 1\n1 2 0 1 7`;\n",
        "data = \"\"\"2 3 1\n1 2 0 1 7\"\"\"\n",
        "String s = \"2 3 1\\n\" +\n  \"1 2 0 1 7\\n\";\n",
        "auto s = R\"(2 3 1\n1 2 0 1 7)\";\n",
        r#"{"name":"demo","tests":[{"input":"2 3 1\n1 2 0 1 7\n","output":"7\n"}]}"#,
        "2,3,1,,\n1,2,0,1.0,7.0\n",
        "2 3 1\nshark 1:\n1 2 0 1 7\n",
        "２\u{2003}３\u{2003}１\n１，２，０，１，７\n",
    ] {
        let ran = sandbox.pipe("solve --verify", text);
        assert_eq!((ran.code, &*ran.stdout), (Some(0), "7\n"), "{text}\n{ran:?}");
        sandbox.pipe("solve --strict", text).exits(1).prints("");
    }
}

#[test]
fn a_skipped_line_that_could_be_part_of_a_case_is_named() {
    let sandbox = Sandbox::new();
    for (rest, line) in [
        ("1 3 0 1 99 <- I added this new shark\n", "line 3 (`1 3 0 1 99"),
        ("100 100 0 <- no sharks in here\n", "line 3"),
        ("\n//3 3 1\n//1 1 0 2 5\n", "line 4 (`//3 3 1`) to line 5"),
        ("R=2 C=2 M=0\n", "line 3"),
        ("٢ ٢ ٠\n", "line 3"),
        ("2\n2\n0\n", "line 3"),
    ] {
        sandbox
            .pipe("solve", format!("2 3 1\n1 2 0 1 7\n{rest}"))
            .exits(0)
            .prints("7\n")
            .says(line);
    }
    let quiet = "# made on 2024-01-02 at 10:30\n예제 입력 1\n2 3 1\n1 2 0 1 7\nans: 7\n";
    assert_eq!(sandbox.pipe("solve", quiet).exits(0).stderr, "");
}

#[test]
fn many_cases_in_one_file_keep_their_order_on_any_threads() {
    let cases = (0..3000).map(|number| crate::support::still_board(3, 2 + number % 40));
    let sandbox = Sandbox::with(&[("a.in", &cases.collect::<String>().replace('\n', "\r\n"))]);
    let expected: String = (0..3000).map(|number| format!("{}\n", 2 + number % 40)).collect();
    for flags in ["-j 1", "-j 5", "--no-mmap"] {
        sandbox.run(&format!("solve a.in {flags}")).exits(0).prints(&expected);
    }
}

#[test]
fn an_endless_stream_that_is_already_wrong_is_refused() {
    use std::io::Write;
    for (start, cause) in
        [("9999 9999 1\n", "rows R is 9999"), ("2 2 1\n", "more sharks than M"), ("\0", "NUL")]
    {
        let sandbox = Sandbox::new();
        let mut child =
            sandbox.command("solve").stdin(std::process::Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let block = "1 1 1 1 1\n".repeat(1000);
        stdin.write_all(start.as_bytes()).unwrap();
        let blocks_taken =
            (0..2000).take_while(|_| stdin.write_all(block.as_bytes()).is_ok()).count();
        drop(stdin);
        crate::support::Ran::from(child.wait_with_output().unwrap()).exits(1).says(cause);
        assert!(blocks_taken < 200);
    }
}

#[test]
fn swapped_columns_are_refused_in_a_korean_spreadsheet_too() {
    let text = "2,2,1\r\n열,행,속력,방향,크기\r\n1,2,0,1,5\r\n";
    for bytes in [text.as_bytes(), &encoding_rs::EUC_KR.encode(text).0] {
        Sandbox::new().pipe("solve", bytes).exits(1).says("the columns are in the order `열 행");
    }
}
