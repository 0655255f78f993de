//! Prints the results of `bench` as they arrive: the machine, a table for each workload, and the
//! score.

use super::json::Object;
use super::results::{BenchScore, Machine, Race, Stages, Timing};
use super::session::BenchEvent;
use super::stages::{Growth, greatest_growth, is_too_small};
use crate::console::Console;
use crate::console::json::write_line;
use crate::console::report::{Advice, Kind, Sink, Warning};
use crate::console::text::wrapped;
use crate::solver::escape::{counted, escape};

const HEADER: &str = "threads    median    95%   CPU  files/s   MB/s speed-up effic. read only";

/// Prints the results, and keeps them for `--save` and `--plot`.
pub struct Printer<'a> {
    console: &'a Console,
    /// The results so far, as JSON.
    pub saved: Vec<u8>,
    /// The timings of each workload.
    pub timings: Vec<Vec<Timing>>,
    pub score: Option<BenchScore>,
}

pub fn cores_of(machine: &Machine) -> String {
    let physical = machine.physical_cores.unwrap_or(machine.cores).min(machine.cores);
    let mut details = Vec::new();
    if physical < machine.cores {
        details.push(format!("{} threads", machine.cores));
    }
    if let Some(slow @ 1..) = machine.efficiency_cores {
        details.push(counted(slow, "E-core"));
    }
    details.extend(machine.cpu_limit.map(|limit| format!("quota {limit:.1}")));
    let cores = counted(physical, "core");
    if details.is_empty() { cores } else { format!("{cores} ({})", details.join(", ")) }
}

pub fn memory_of(machine: &Machine) -> Option<String> {
    let gibibytes = machine.memory_bytes? as f64 / f64::from(1 << 30);
    let limit = if machine.memory_limit_bytes.is_some() { " limit" } else { "" };
    Some(format!("{gibibytes:.*} GiB{limit}", usize::from(gibibytes < 10.0)))
}

pub fn processor_of(machine: &Machine) -> String {
    let numbers = machine.cpu_family.zip(machine.cpu_model);
    let numbers = numbers.map(|(family, model)| format!(" (family {family}, model {model})"));
    format!("{}{}", machine.processor, numbers.unwrap_or_default())
}

pub fn caches_of(machine: &Machine) -> Vec<String> {
    let size = |(level, bytes): (u32, Option<u64>)| match bytes? >> 10 {
        kibibytes @ 0..1024 => Some(format!("L{level} {kibibytes} KiB")),
        kibibytes => Some(format!("L{level} {} MiB", kibibytes as f64 / 1024.0)),
    };
    (1..).zip([machine.l1_bytes, machine.l2_bytes, machine.l3_bytes]).filter_map(size).collect()
}

/// Formats a score, with its interval if it has one.
pub fn with_interval((score, interval): (f64, Option<[f64; 2]>)) -> String {
    let ends = interval.map(|[low, high]| format!(" ({low:.1} to {high:.1})"));
    format!("{score:.1}{}", ends.unwrap_or_default())
}

pub fn description(machine: &Machine) -> String {
    let mut parts = vec![processor_of(machine), cores_of(machine)];
    parts.extend(caches_of(machine));
    parts.extend(memory_of(machine));
    parts.extend([machine.vectors.clone(), machine.os.clone()]);
    escape(&parts.join(", ")).into_owned()
}

impl<'a> Printer<'a> {
    pub fn new(console: &'a Console) -> Self {
        Printer { console, saved: Vec::new(), timings: Vec::new(), score: None }
    }

    fn print(&mut self, object: &Object, text: &str) {
        write_line(&mut self.saved, object, false);
        if self.console.is_json() {
            self.console.print_json(object);
        }
        self.print_text(text);
    }

    fn print_text(&self, text: &str) {
        if !self.console.is_json() {
            self.console.print(format_args!("{text}"));
        }
    }

    pub fn machine(&mut self, machine: &Machine) {
        let label = machine.label.as_ref().map(|label| format!("{}: ", escape(label)));
        let label = label.unwrap_or_default();
        let line = format!("fishking {} on {label}{}", machine.version, description(machine));
        self.print(&Object::Machine(machine), &wrapped(&line, self.console.width()).join("\n"));
    }

    pub fn event(&mut self, event: BenchEvent) {
        match event {
            BenchEvent::Timings(timings) => self.timings(timings),
            BenchEvent::Race(race) => self.race(&race),
            BenchEvent::Score(score) => self.score(score),
        }
    }

    fn timings(&mut self, timings: &[Timing]) {
        let (Some(first), Some(last)) = (timings.first(), timings.last()) else { return };
        let name = escape(&first.workload);
        let files = counted(first.files, "file");
        let megabytes = first.bytes as f64 / 1e6;
        let mut engines = last.engine.clone();
        if first.engine != last.engine {
            engines += &format!(", or {} on {}", first.engine, counted(first.threads, "thread"));
        }
        self.print_text(&format!("\n{name}: {files}, {megabytes:.1} MB, engine {engines}"));
        self.print_text(HEADER);
        for timing in timings {
            self.print(&Object::Timing(timing), &row(timing));
        }
        let stages = Stages::NAMES.map(|name| format!("{name:>7}")).concat();
        self.print_text(&format!("threads{stages}"));
        for timing in timings {
            let shares = timing.stages.iter().flat_map(|stages| stages.shares());
            let cells: String = shares.map(|share| format!("{:>6.0}%", 100.0 * share)).collect();
            self.print_text(&format!("{:>7}{cells}", timing.threads));
        }
        // Use only rows in which each thread has a full core. Sharing a core would be mistaken for
        // serial code.
        let whole_cores = timings.iter().rfind(|timing| timing.note.is_none()).unwrap_or(last);
        if let (1, Some(share)) = (first.threads, whole_cores.serial_share) {
            let threads = whole_cores.threads;
            let percent = share * 100.0;
            self.print_text(&format!("serial share, from {threads} threads: {percent:.0}%"));
        }
        if first.threads < last.threads {
            self.print_text(&wrapped(&what_grew(first, last), self.console.width()).join("\n"));
        }
        for warning in reliability_warnings(&name, timings) {
            self.console.warning(&warning);
        }
        self.timings.push(timings.to_vec());
    }

    fn race(&mut self, race: &Race) {
        let Race { threads, seconds, ratio, .. } = race;
        let time = seconds * 1e3;
        let line =
            format!("the command, {threads} at a time: {time:.1} ms, {ratio:.1}× fishking's time");
        self.print(&Object::Race(race), &line);
    }

    fn score(&mut self, score: BenchScore) {
        let mut figures = Vec::new();
        figures.extend(score.on_one().map(|own| format!("{} on 1 thread", with_interval(own))));
        if let Some(figure) = score.on_all().filter(|_| score.threads > 1) {
            figures.push(format!("{} on all {}", with_interval(figure), score.threads));
        }
        let mut text = format!("\nscore, in million sharks a second: {}", figures.join(", "));
        if score.scale > 1 {
            text += &format!(", at scale {}", score.scale);
        }
        text += match score.single_interval.or(score.multi_interval) {
            Some(_) => {
                "\nThese 95% intervals cover the noise within this run, not that between runs."
            }
            None => "\nA score needs 7 runs to have an interval.",
        };
        if score.doubtful {
            text += "\nIt is not fit to publish: see the warnings.";
        }
        self.print(&Object::Score { row: None, score }, &text);
        self.score = Some(score);
    }
}

fn row(timing: &Timing) -> String {
    let margin = timing.margin().map_or("-".into(), |margin| format!("±{:.0}%", margin * 100.0));
    let busy = (timing.busy == Some(true)).then_some("busy");
    let notes: Vec<&str> = busy.into_iter().chain(timing.note.as_deref()).collect();
    let line = format!(
        "{:>7} {:>6.1} ms {margin:>6} {:>5.2} {:>8.digits$} {:>6.0} {:>7.2}× {:>5.0}% \
         {:>6.1} ms {}",
        timing.threads,
        timing.median_seconds * 1e3,
        timing.cpu_usage.unwrap_or(0.0),
        timing.files_per_second,
        timing.megabytes_per_second,
        timing.speedup,
        timing.efficiency * 100.0,
        timing.read_seconds * 1e3,
        notes.join(" "),
        digits = usize::from(timing.files_per_second < 100.0),
    );
    line.trim_end().to_owned()
}

/// Says in one sentence which stage grew, without guessing why.
fn what_grew(min: &Timing, max: &Timing) -> String {
    let from = format!("From {} to {}", counted(min.threads, "thread"), max.threads);
    match greatest_growth(min, max) {
        None => format!("{from}, no stage grew by as much as 5% of the work."),
        Some(Growth { name: "idle", .. }) => {
            let idle = max.stages.map_or(0.0, |stages| 100.0 * stages.idle);
            format!("{from}, waiting grew the most: the threads were idle {idle:.0}% of the time.")
        }
        Some(Growth { name, seconds }) => {
            let [before, after] = seconds.map(|seconds| 1e3 * seconds);
            format!("{from}, {name} grew the most: from {before:.1} ms to {after:.1} ms in all.")
        }
    }
}

/// Returns a warning for each reason not to trust a workload's timings.
fn reliability_warnings(name: &str, timings: &[Timing]) -> Vec<Warning> {
    let warning = |kind: Kind, message: &str| Warning::new(kind, format!("{name}: {message}"));
    let mut warnings = Vec::new();
    if timings.iter().any(|timing| timing.busy == Some(true)) {
        let message = "the machine was busy with other work, which slowed the marked rows; stop it";
        warnings.push(warning(Kind::BUSY, message));
    }
    if let Some((drift, threads)) =
        timings.iter().find_map(|timing| Some((timing.drift?, timing.threads)))
    {
        let change = if drift > 0.0 { "longer, as when a machine heats up" } else { "less time" };
        let message = format!(
            "the runs drift: on {} the later ones took {:.0}% {change}",
            counted(threads, "thread"),
            drift.abs() * 100.0
        );
        warnings.push(warning(Kind::DRIFT, &message));
    }
    if let Some(timing) = timings.iter().find(|timing| is_too_small(&timings[0], timing)) {
        let message = format!(
            "it is too small to keep {} threads busy, so its speed-up understates this machine",
            timing.threads
        );
        warnings.push(warning(Kind::TOO_SMALL, &message));
    }
    if timings.iter().any(|timing| timing.too_short) {
        let message = "even repeated, its runs are too short to trust; use more files";
        warnings.push(warning(Kind::TOO_SHORT, message));
    }
    if let Some(timing) = timings.iter().find(|timing| timing.noisy) {
        let message = match timing.interval {
            Some(_) => "the runs are noisy, and leave a median unsure by over 10%",
            None => "fewer than 6 runs cannot say how sure a median is",
        };
        warnings.push(warning(Kind::NOISY, message).with_advice(Advice::MORE_RUNS));
    }
    warnings
}
