//! The Kattis package in its two formats, and DOMjudge's part of it.

use serde_json::{Map, Value, json};

use super::super::layouts::{ANSWER_VALIDATOR, SOLUTION, VALIDATOR};
use super::super::packing::Packing;
use super::{Hosted, yaml};
use crate::app::problem::markup;
use crate::app::problem::settings::{ProblemSettings, Subtask};
use crate::app::problem::statement::{Samples, Statement};
use crate::app::report::Result;

pub fn pack_scoring<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) -> Result<()> {
    let settings = problem.settings;
    for statement in &problem.statements {
        let markdown = problem.markdown(statement, Samples::Omitted);
        packing.add(format!("statement/problem.{}.md", statement.language), markdown);
    }
    pack(problem, &problem.statements, "scoring", packing)?;
    let secret = json!({"max_score": settings.total_points(), "score_aggregation": "sum"});
    packing.add("data/secret/test_group.yaml", yaml(&secret)?);
    for Subtask { name, points, .. } in &settings.subtasks {
        let group = json!({"max_score": points, "score_aggregation": "pass-fail"});
        packing.add(format!("data/secret/{name}/test_group.yaml"), yaml(&group)?);
    }
    packing.note("BAPCtools refuses a problem with points; export for `bapctools` to use it there");
    Ok(())
}

pub fn pack_for_bapctools<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) -> Result<()> {
    // It sets statements in TeX, which has no Hangul, so English is taken where there is some.
    let english = problem.statements.iter().find(|statement| statement.language == "en");
    let statement = english.unwrap_or(&problem.statements[0]);
    let language = &statement.language;
    let markdown = statement.filled(&problem.without_subtasks(), &[], Samples::Omitted);
    let tex = markup::tex(problem.settings.title(language), &markdown);
    packing.add(format!("statement/problem.{language}.tex"), tex);
    if problem.statements.len() > 1 {
        packing.note(format!("it holds one statement, that in `{language}`"));
    }
    packing.note("BAPCtools has no points, so a solution must pass every test");
    pack(problem, std::slice::from_ref(statement), "pass-fail", packing)
}

fn pack<'c>(
    problem: &'c Hosted,
    statements: &[Statement],
    kind: &str,
    packing: &mut Packing<'c>,
) -> Result<()> {
    let settings = problem.settings;
    let mut titles = Map::new();
    for Statement { language, .. } in statements {
        titles.insert(language.clone(), settings.title(language).into());
    }
    let seconds = settings.time_limit.as_secs_f64();
    let mut config = common_config(settings);
    config["problem_format_version"] = json!("2025-09");
    config["type"] = json!(kind);
    config["name"] = titles.into();
    config["limits"]["time_limit"] = json!(seconds);
    config["limits"]["time_resolution"] = json!(seconds);
    packing.add("problem.yaml", yaml(&config)?);
    packing.add(ANSWER_VALIDATOR.0, ANSWER_VALIDATOR.1);
    add_grouped_tests(problem, packing);
    Ok(())
}

pub fn pack_legacy<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) -> Result<()> {
    let settings = problem.settings;
    let mut config = common_config(settings);
    config["type"] = json!("scoring");
    config["name"] = json!(settings.title("en"));
    packing.add("problem.yaml", yaml(&config)?);
    add_legacy_statements(problem, packing);

    // Every group is judged whatever became of the others, and the samples give no points.
    let total = settings.total_points();
    let group = |on_reject: &str, score: u32, most: u32, flags: &str| {
        yaml(&json!({
            "on_reject": on_reject,
            "accept_score": score,
            "range": format!("0 {most}"),
            "grader_flags": flags,
        }))
    };
    packing.add("data/testdata.yaml", group("continue", 0, total, "ignore_sample")?);
    packing.add("data/sample/testdata.yaml", group("continue", 0, 0, "first_error")?);
    let secret = group("continue", 0, total, "first_error accept_if_any_accepted")?;
    packing.add("data/secret/testdata.yaml", secret);
    for Subtask { name, points, .. } in &settings.subtasks {
        let subtask = group("break", *points, *points, "min")?;
        packing.add(format!("data/secret/{name}/testdata.yaml"), subtask);
    }
    add_grouped_tests(problem, packing);
    packing.note("it holds no time limit: the judge works one out from the accepted solution");
    Ok(())
}

pub fn pack_for_domjudge<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) -> Result<()> {
    let mut config = common_config(problem.settings);
    config["name"] = json!(problem.title());
    packing.add("problem.yaml", yaml(&config)?);
    let seconds = problem.settings.time_limit.as_secs_f64();
    packing.add("domjudge-problem.ini", format!("timelimit={seconds:?}\n"));
    packing.add("problem.html", problem.page(&problem.without_subtasks()));
    if let Some(pdf) = &problem.pdf {
        packing.add("problem.pdf", pdf.as_slice());
    }
    add_programs(packing);
    problem.add_samples("data/sample/", "ans", packing);
    problem.add_named(|test| format!("data/secret/{}", test.flat_name()), "ans", packing);
    packing.note("DOMjudge has no subtasks, so a solution must pass every test");
    Ok(())
}

fn common_config(settings: &ProblemSettings) -> Value {
    let mut config =
        json!({"uuid": settings.uuid.to_string(), "limits": {"memory": settings.memory_limit_mb}});
    if !settings.credits.is_empty() {
        config["source"] = json!(settings.credits);
    }
    config
}

fn add_programs(packing: &mut Packing) {
    for (path, text) in [VALIDATOR, SOLUTION] {
        packing.add(path, text);
    }
}

fn add_grouped_tests<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) {
    packing.folder = Some(problem.settings.name.clone());
    add_programs(packing);
    problem.add_samples("data/sample/", "ans", packing);
    let place =
        |test: &super::SecretTest| format!("data/secret/{}/{}", test.subtask.name, test.stem);
    problem.add_named(place, "ans", packing);
}

/// The legacy format takes TeX or PDF, and its TeX has no Hangul.
fn add_legacy_statements(problem: &Hosted, packing: &mut Packing) {
    for statement in &problem.statements {
        let language = &statement.language;
        let path = format!("problem_statement/problem.{language}");
        match &problem.pdf {
            Some(pdf) if *language == problem.settings.language => {
                packing.add(path + ".pdf", pdf.as_slice());
            }
            _ if language == "en" => {
                let markdown = problem.markdown(statement, Samples::Omitted);
                packing.add(path + ".tex", markup::tex(problem.settings.title("en"), &markdown));
            }
            _ => packing.note(format!(
                "it leaves out the statement in `{language}`: only English is set in TeX, and \
                 statement.pdf is for the main language"
            )),
        }
    }
}
