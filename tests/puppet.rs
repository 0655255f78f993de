//! A stand-in for someone's solution, which does what its arguments say, in order, on any system.

use std::io::{Read, Write};
use std::time::Duration;

use fishking::{Case, Direction, Engine, Shark};

fn read() -> String {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    text
}

fn print_answer(text: &str, change: fn(Shark) -> Shark) {
    let case: Case = text.parse().unwrap();
    let case = Case::new(case.rows(), case.cols(), case.sharks().map(change)).unwrap();
    println!("{}", fishking::solve(&case, Engine::Serial));
}

fn recurse(depth: u64) -> u64 {
    let frame = std::hint::black_box([depth; 16]);
    if depth == 0 { 0 } else { recurse(depth - 1) + std::hint::black_box(frame)[3] }
}

fn main() {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    // As `PYTHON`, it takes its steps from the source file, which must not be empty.
    if let Some(file) = words.last().filter(|word| word.ends_with("Main.py")) {
        let source = std::fs::read_to_string(file).unwrap();
        assert!(!source.is_empty());
        words = if words.len() > 1 {
            Vec::new()
        } else {
            source.split_whitespace().map(String::from).collect()
        };
    }
    let mut words = words.into_iter();
    while let Some(step) = words.next() {
        let mut word = || words.next().unwrap().replace('_', " ").replace("\\n", "\n");
        match step.as_str() {
            "solve" => print_answer(&read(), |shark| shark),
            "solve-left-as-right" => print_answer(&read(), |shark| match shark.direction {
                Direction::Left => Shark { direction: Direction::Right, ..shark },
                _ => shark,
            }),
            "solve-file" => print_answer(&std::fs::read_to_string(word()).unwrap(), |shark| shark),
            "read" => drop(read()),
            "keep" => std::fs::write(word(), read()).unwrap(),
            "say" => println!("{}", word()),
            "complain" => eprintln!("{}", word()),
            "flood" => std::io::stdout().write_all(&vec![b'0'; word().parse().unwrap()]).unwrap(),
            "flood-stderr" => {
                std::io::stderr().write_all(&vec![b'0'; word().parse().unwrap()]).unwrap()
            }
            "exit" => std::process::exit(word().parse().unwrap()),
            "sleep" => std::thread::sleep(Duration::from_millis(word().parse().unwrap())),
            "sleep-if-first" if std::fs::create_dir("first").is_ok() => {
                std::thread::sleep(Duration::MAX)
            }
            "sleep-if-first" => {}
            "import" => drop(word()),
            // This uses at least the given number of milliseconds of CPU time.
            "work" => {
                let wanted = Duration::from_millis(word().parse().unwrap());
                while cpu_time::ProcessTime::now().as_duration() < wanted {}
            }
            "spin" => loop {
                std::hint::spin_loop();
            },
            "eat" => drop(std::hint::black_box(vec![1_u8; word().parse::<usize>().unwrap() << 20])),
            "recurse" => _ = std::hint::black_box(recurse(word().parse().unwrap())),
            // A child that holds a lock for as long as it lives.
            "leave-child" => {
                let emulator = std::env::var("FISHKING_TEST_EMULATOR").unwrap_or_default();
                let own = std::env::current_exe().unwrap();
                let mut command = emulator.split_whitespace().chain(own.to_str()).chain(["hold"]);
                #[expect(clippy::zombie_processes, reason = "leaving it behind is the point")]
                let _child = std::process::Command::new(command.next().unwrap())
                    .args(command)
                    .spawn()
                    .unwrap();
                while !std::path::Path::new("held").exists() {
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
            "hold" => {
                let file = std::fs::File::create("lock").unwrap();
                file.lock().unwrap();
                std::fs::write("held", "").unwrap();
                std::thread::sleep(Duration::from_secs(600));
            }
            other => panic!("no such step: {other}"),
        }
    }
}
