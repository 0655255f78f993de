//! The Kattis package in its two formats, and the subset that DOMjudge uses.

use serde_json::{Map, Value, json};

use super::package::SecretTest;
use super::packing::Packing;
use super::solutions;
use crate::console::report::Result;
use crate::problem::settings::ProblemSettings;
use crate::problem::statement::tex_characters::can_set;
use crate::problem::statement::{Samples, Scoring, Statement, Statements, tex};

pub fn pack_in_markdown(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let settings = &package.settings;
    let mut titles = Map::new();
    for statement in &package.statements.by_language {
        let language = &statement.language;
        let markdown = package.markdown(statement, Samples::Omitted, Scoring::SubtasksWithNeeds);
        let markdown = packing.add_images(language, &markdown, "statement/", Some(".svg"));
        packing.add(format!("statement/problem.{language}.md"), markdown);
        titles.insert(language.clone(), settings.title(language).into());
    }
    packing.note("problemtools does not load format 2025-09; export for `kattis-legacy` to use it");
    if settings.subtasks.is_empty() {
        return pack_format_2025(packing, titles.into(), "pass-fail");
    }
    let secret = json!({"max_score": settings.total_points(), "score_aggregation": "sum"});
    packing.add_yaml("data/secret/test_group.yaml", secret)?;
    let folders = group_folders(settings);
    for (subtask, folder) in settings.subtasks.iter().zip(&folders) {
        let mut group = json!({"max_score": subtask.points, "score_aggregation": "pass-fail"});
        if !subtask.needs.is_empty() {
            group["require_pass"] = subtask.needs.iter().map(|&index| &*folders[index]).collect();
        }
        packing.add_yaml(format!("data/{folder}/test_group.yaml"), group)?;
    }
    packing.note("BAPCtools refuses a problem with points; export for `bapctools` to use it there");
    pack_format_2025(packing, titles.into(), "scoring")
}

pub fn pack_for_bapctools(packing: &mut Packing) -> Result<()> {
    let title = add_tex(packing, "statement", Scoring::PassOrFail);
    if !packing.package.settings.subtasks.is_empty() {
        packing.lose("BAPCtools has no points, so a solution must pass every test");
    }
    pack_format_2025(packing, json!({"en": title}), "pass-fail")
}

fn pack_format_2025(packing: &mut Packing, titles: Value, kind: &str) -> Result<()> {
    let settings = &packing.package.settings;
    let seconds = settings.time_limit.as_secs_f64();
    let mut config = common_config(settings, titles);
    config["problem_format_version"] = json!("2025-09");
    config["type"] = json!(kind);
    config["limits"]["time_limit"] = json!(seconds);
    config["limits"]["time_resolution"] = json!(seconds);
    packing.add_yaml("problem.yaml", config)?;

    // At most one shark is caught in each column.
    let limits = settings.limits;
    let catches = limits.cols.high.min(limits.sharks.high) as usize;
    let largest_total: u64 = limits.size.values().rev().take(catches).map(u64::from).sum();
    let source = include_str!("programs/validate_answer.cpp");
    let source = with_constant(source, "LARGEST_TOTAL", &largest_total.to_string());
    packing.add("answer_validators/validate_answer.cpp", source);
    add_grouped_tests(packing)
}

pub fn pack_legacy(packing: &mut Packing) -> Result<()> {
    let settings = &packing.package.settings;
    for statement in &packing.package.statements.by_language {
        if statement.states_time_limit() {
            let advice = "this judge works out a time limit of its own, so remove the mark";
            packing.refuse(&statement.language, "the meaning of {{time_limit}}", advice);
        }
    }
    let title = add_tex(packing, "problem_statement", Scoring::Subtasks);
    let mut config = common_config(settings, json!(title));
    if !settings.subtasks.is_empty() {
        config["type"] = json!("scoring");
        add_legacy_scoring(packing)?;
    }
    packing.add_yaml("problem.yaml", config)?;
    add_grouped_tests(packing)?;
    packing.lose("it contains no time limit: the judge works one out from the accepted solution");
    Ok(())
}

/// Adds the legacy format's scoring. Every group is judged regardless of the others, and the
/// samples give no points.
fn add_legacy_scoring(packing: &mut Packing) -> Result<()> {
    let settings = &packing.package.settings;
    let mut add = |folder: &str, on_reject: &str, score: u32, max: u32, flags: &str| {
        let group = json!({
            "on_reject": on_reject,
            "accept_score": score,
            "range": format!("0 {max}"),
            "grader_flags": flags,
        });
        packing.add_yaml(format!("{folder}/testdata.yaml"), group)
    };
    let total = settings.total_points();
    add("data", "continue", 0, total, "ignore_sample")?;
    add("data/sample", "continue", 0, 0, "first_error")?;
    add("data/secret", "continue", 0, total, "first_error accept_if_any_accepted")?;
    for (subtask, folder) in settings.subtasks.iter().zip(group_folders(settings)) {
        add(&format!("data/{folder}"), "break", subtask.points, subtask.points, "min")?;
    }
    packing.note_lost_needs();
    Ok(())
}

pub fn pack_for_domjudge(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    packing.add_yaml("problem.yaml", common_config(&package.settings, json!(package.title())))?;
    let seconds = package.settings.time_limit.as_secs_f64();
    packing.add("domjudge-problem.ini", format!("timelimit={seconds:?}\n"));
    packing.refuse_web_images(&package.statements.by_language);
    packing.add("problem.html", package.page(Scoring::PassOrFail));
    if let Some(pdf) = &package.statements.pdf {
        packing.add("problem.pdf", pdf.as_slice());
    }
    if package.is_bare() {
        add_tex(packing, "problem_statement", Scoring::PassOrFail);
    }
    add_programs(packing)?;
    packing.add_samples("data/sample/", "ans");
    packing.add_named_tests(|test| format!("data/secret/{}", test.flat_name), "ans");
    if !package.settings.subtasks.is_empty() {
        packing.lose(
            "this is for DOMjudge 9, which has no subtasks, so a solution must pass all tests",
        );
    }
    packing.note("DOMjudge takes the problem's id from the zip's name");
    Ok(())
}

fn common_config(settings: &ProblemSettings, name: Value) -> Value {
    let limits = json!({"memory": settings.memory_limit_mb});
    let mut config = json!({"name": name, "uuid": settings.uuid.to_string(), "limits": limits});
    if !settings.credits.is_empty() {
        config["source"] = json!(settings.credits);
    }
    config
}

/// Returns each subtask's folder below `data`. Groups run in the order of their names, so if the
/// names are out of order, each gets its number as a prefix.
fn group_folders(settings: &ProblemSettings) -> Vec<String> {
    let is_in_order = settings.subtasks.is_sorted_by_key(|subtask| &subtask.name);
    let digits = settings.subtasks.len().to_string().len();
    let mut folders = Vec::new();
    for (subtask, number) in settings.subtasks.iter().zip(1..) {
        let prefix = if is_in_order { String::new() } else { format!("{number:0digits$}-") };
        folders.push(format!("secret/{prefix}{}", subtask.name));
    }
    folders
}

fn add_grouped_tests(packing: &mut Packing) -> Result<()> {
    let settings = &packing.package.settings;
    packing.folder = Some(settings.name.clone());
    add_programs(packing)?;
    packing.add_samples("data/sample/", "ans");
    let folders = group_folders(settings);
    let place = |test: &SecretTest| {
        format!("data/{}/{}", test.subtask.map_or("secret", |index| &folders[index]), test.stem)
    };
    packing.add_named_tests(place, "ans");
    Ok(())
}

fn add_programs(packing: &mut Packing) -> Result<()> {
    let mut validator = include_str!("programs/validate.cpp").to_owned();
    let names = ["ROWS", "COLS", "SHARKS", "SPEED", "SIZE"];
    for (name, span) in names.into_iter().zip(packing.package.settings.limits.spans()) {
        validator = with_constant(&validator, name, &format!("{{{}, {}}}", span.low, span.high));
    }
    packing.add("input_validators/validate.cpp", validator);
    solutions::add(packing)
}

/// Returns the C++ source with a different value for one of its constants.
fn with_constant(source: &str, name: &str, value: &str) -> String {
    let (before, rest) = source.split_once(&format!(" {name} = ")).unwrap_or_default();
    let (_, after) = rest.split_once(';').unwrap_or_default();
    format!("{before} {name} = {value};{after}")
}

/// Adds the statement as TeX, and returns the title. The judges' TeX has no Hangul, so only the
/// English statement is typeset, and the others are attached.
fn add_tex(packing: &mut Packing, folder: &str, scoring: Scoring) -> String {
    let package = packing.package;
    let is_english = |statement: &&Statement| statement.language == "en";
    let mut defaults = Statements::defaults();
    defaults.by_language[0].hides_time_limit = package.statements.by_language[0].hides_time_limit;
    let english = package.statements.by_language.iter().find(is_english).unwrap_or_else(|| {
        packing.lose("there is no statement.en.md, so its TeX is fishking's own English statement");
        &defaults.by_language[0]
    });
    let mut settings = package.settings.clone();
    if !settings.credits.chars().all(can_set) {
        settings.credits.clear();
        packing.lose("TeX cannot typeset the credits, so they are only in problem.yaml");
    }
    let title = Some(settings.title("en")).filter(|title| title.chars().all(can_set));
    let title = title.unwrap_or_else(|| {
        packing.lose("TeX cannot typeset the title, so it has the name; give `en` one in [titles]");
        &settings.name
    });
    let markdown = english.filled(&settings, &package.samples, Samples::Omitted, scoring);
    let markdown = packing.add_images("en", &markdown, &format!("{folder}/"), None);
    if let Some(loss) = tex::first_loss(&markdown) {
        packing.refuse("en", &loss, "write it in a way that LaTeX with amsmath can typeset");
    }
    packing.add(format!("{folder}/problem.en.tex"), tex::tex(title, &markdown));

    if !package.is_bare() && !package.statements.by_language.iter().all(|own| is_english(&own)) {
        packing.add("attachments/statement.html", package.page(scoring));
        packing
            .lose("only English is typeset in TeX; attachments/statement.html has every language");
    }
    if let Some(pdf) = &package.statements.pdf {
        packing.add("attachments/statement.pdf", pdf.as_slice());
    }
    title.to_owned()
}
