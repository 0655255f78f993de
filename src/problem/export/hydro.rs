//! Hydro's format, and the limits of a default Hydro installation.

use serde_json::json;

use super::package::Package;
use super::packing::Packing;
use super::sites::{listed_cases, listed_needs};
use crate::console::report::{Advice, Kind, Result, Warning};
use crate::problem::statement::{Samples, Scoring, markup};

const MAX_TESTS: f64 = 100.0;
const MAX_SUMMED_SECONDS: f64 = 60.0;
const MAX_FILES: f64 = 99.0;
const MAX_MEGABYTES_OF_FILES: f64 = 256.0;
const MAX_MEGABYTES_OF_MEMORY: f64 = 512.0;
/// Hydro multiplies the time limit by this for slow languages, before it applies its cap on the sum
/// of all time limits.
const SLOW_RATE: f64 = 2.0;
const SLOW_LANGUAGES: [&str; 3] = ["java", "kt", "kt.jvm"];

pub fn pack(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let settings = &package.settings;
    let mut config = json!({
        "type": "default",
        "time": format!("{}ms", settings.time_limit.as_millis()),
        "memory": format!("{}m", settings.memory_limit_mb),
    });
    if let Some(rate) = fit_caps(packing) {
        for language in SLOW_LANGUAGES {
            config["time_limit_rate"][language] = json!(rate);
        }
    }
    if package.is_bare() {
        packing.add_numbered_tests("");
        return packing.add_yaml("config.yaml", config);
    }
    let mut subtasks = Vec::new();
    for (group, id) in package.groups().iter().zip(1..) {
        let cases = listed_cases(package, group, ["input", "output"]);
        let mut subtask = json!({"id": id, "score": group.points, "type": "min", "cases": cases});
        if !group.needs.is_empty() {
            subtask["if"] = listed_needs(group);
        }
        subtasks.push(subtask);
    }
    config["subtasks"] = subtasks.into();
    packing.add_yaml("testdata/config.yaml", config)?;
    packing.add_named_tests(|test| format!("testdata/{}", test.flat_name), "out");
    add_statements(packing);

    let mut id = settings.name.clone();
    if id.starts_with(|c: char| c.is_ascii_digit()) {
        id.insert(0, 'p');
        packing
            .note(format!("Hydro takes no name that begins with a digit, so it is `{id}` there"));
    }
    packing.folder = Some(settings.name.clone());
    packing.note("upload it on the problem list, with Import from Hydro");
    packing.add_yaml("problem.yaml", json!({"pid": id, "title": package.title()}))
}

fn add_statements(packing: &mut Packing) {
    let package = packing.package;
    for statement in &package.statements.by_language {
        let markdown = package.markdown(statement, Samples::Marked, Scoring::SubtasksWithNeeds);
        let markdown = markup::relink(&markdown, |address, _| {
            let scheme = if package.statements.image(address).is_some() { "file://" } else { "" };
            Some(format!("{scheme}{address}"))
        });
        packing.add(format!("problem_{}.md", statement.language.replace('-', "_")), markdown);
    }
    for image in &package.statements.images {
        packing.add(format!("additional_file/{}", image.name), image.bytes.as_slice());
    }
}

/// Returns the factor by which Hydro will multiply the time limit for Java. The archive lowers the
/// usual factor if that keeps the sum of all time limits within the cap.
pub fn java_time_factor(package: &Package) -> f64 {
    let summed_seconds = package.tests.len() as f64 * package.settings.time_limit.as_secs_f64();
    // The judge sums the products in floating point, so only multiples of an eighth can safely
    // reach the cap exactly.
    let rate = (8.0 * MAX_SUMMED_SECONDS / summed_seconds).floor() / 8.0;
    if (1.0..SLOW_RATE).contains(&rate) { rate } else { SLOW_RATE }
}

/// Warns about each cap that the tests exceed. If only the slow languages would exceed one, returns
/// the greatest factor for them that does not.
fn fit_caps(packing: &mut Packing) -> Option<f64> {
    let package = packing.package;
    let past = |amount: f64, cap: f64, what: &str| {
        let message = format!(
            "by default hydro takes at most {cap} {what}, and this archive has {amount:.0}"
        );
        (amount > cap).then(|| Warning::new(Kind::JUDGE_LIMIT, message))
    };
    let tests = package.tests.len() as f64;
    let files = 2.0 * tests + 1.0 + package.statements.images.len() as f64;
    let bytes: usize = package.tests.iter().map(|secret| secret.test.case.to_bytes().len()).sum();
    let memory = package.settings.memory_limit_mb as f64;
    let summed_seconds = tests * package.settings.time_limit.as_secs_f64();
    let too_long = past(summed_seconds, MAX_SUMMED_SECONDS, "seconds of summed time limits");
    let warnings = [
        past(tests, MAX_TESTS, "tests"),
        too_long.map(|warning| warning.with_advice(Advice::SHORTER_TIME_LIMIT)),
        past(files, MAX_FILES, "files from a user who is not an admin"),
        past((bytes >> 20) as f64, MAX_MEGABYTES_OF_FILES, "MB of tests, which `sharks` limits"),
        past(memory, MAX_MEGABYTES_OF_MEMORY, "MB as a `memory_limit`"),
    ];
    for warning in warnings.iter().flatten() {
        packing.sink.warning(warning);
    }
    let rate = java_time_factor(package);
    if rate == SLOW_RATE {
        return None;
    }
    packing.note(format!(
        "Java and Kotlin get {rate} times the time limit, since the usual {SLOW_RATE} would pass \
         the cap of {MAX_SUMMED_SECONDS} s on all tests together"
    ));
    Some(rate)
}
