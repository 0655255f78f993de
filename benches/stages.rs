//! Benchmarks the parser and each engine separately. The inputs come from `fishking gen`, so they
//! never change.
//!
//! `FISHKING_VECTORS=portable` and `RAYON_NUM_THREADS=1` choose the instructions and the threads.

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use fishking::{Case, Engine};

const BOARDS: [(&str, &str); 5] = [
    ("tiny", "--rows 6 --cols 6 --sharks 18"),
    ("full", "--shape full"),
    ("survivors", "--shape survivors"),
    ("large", "--shape full --rows 1000 --cols 1000 --speed 0..1000000"),
    ("sparse", "--rows 5000 --cols 5000 --sharks 5000 --speed 0..1000000"),
];

fn generate(options: &str) -> (Vec<u8>, Case) {
    let mut generator = Command::new(env!("CARGO_BIN_EXE_fishking"));
    let text = generator.arg("gen").args(options.split(' ')).output().expect("gen runs").stdout;
    let case = fishking::parse(&text).expect("gen prints a case").remove(0);
    (text, case)
}

fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parse");
    for (name, options) in BOARDS {
        let (canonical, case) = generate(options);
        let with = |from: char, to: &str| case.to_string().replace(from, to).into_bytes();
        for (form, text) in
            [("canonical", canonical), ("crlf", with('\n', "\r\n")), ("commas", with(' ', ","))]
        {
            group.throughput(Throughput::Bytes(text.len() as u64));
            group.bench_function(BenchmarkId::new(form, name), |timer| {
                timer.iter(|| fishking::parse(black_box(&text)))
            });
        }
    }
}

fn compare(criterion: &mut Criterion, group: &str, name: &str, case: &Case, engines: &[Engine]) {
    let mut group = criterion.benchmark_group(group);
    for &engine in engines {
        let id = BenchmarkId::new(format!("{engine:?}").to_lowercase(), name);
        group.bench_function(id, |timer| timer.iter(|| fishking::solve(black_box(case), engine)));
    }
}

fn engines(criterion: &mut Criterion) {
    for (name, options) in BOARDS {
        let (_, case) = generate(options);
        let all = [Engine::Serial, Engine::Parallel, Engine::Reference];
        compare(criterion, "solve", name, &case, if case.rows() <= 100 { &all } else { &all[..2] });
    }
}

/// Compares the engines near the sizes at which `auto` switches, on full and on sparse boards.
fn crossover(criterion: &mut Criterion) {
    let full = [129, 200, 300, 400, 500, 700].map(|side| (side, side * side));
    for (side, sharks) in full.into_iter().chain([
        (1000, 300),
        (1000, 1000),
        (1000, 10_000),
        (5000, 100),
        (5000, 400),
        (5000, 1000),
    ]) {
        let (_, case) = generate(&format!("--rows {side} --cols {side} --sharks {sharks}"));
        compare(
            criterion,
            "crossover",
            &format!("{side}-{sharks}"),
            &case,
            &[Engine::Serial, Engine::Parallel],
        );
    }
}

fn main() {
    let second = Duration::from_secs(1);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(second / 4)
        .measurement_time(second)
        .configure_from_args();
    parsing(&mut criterion);
    engines(&mut criterion);
    crossover(&mut criterion);
    criterion.final_summary();
}
