//! The formats of DMOJ, Hydro, QDUOJ and CMS.

use serde_json::{Value, json};

use super::super::caps;
use super::super::layouts::JudgeLayout;
use super::super::packing::Packing;
use super::{Hosted, yaml};
use crate::app::pipeline::test_set::Test;
use crate::app::problem::markup;
use crate::app::problem::settings::Subtask;
use crate::app::problem::statement::{self, Samples};
use crate::app::report::{Result, Sink};

/// A subtask's tests, as a list of tables with these two keys.
fn listed_cases(problem: &Hosted, subtask: &Subtask, [input, answer]: [&str; 2]) -> Vec<Value> {
    let names = problem.tests_of(subtask).map(|test| test.flat_name());
    names.map(|name| json!({input: format!("{name}.in"), answer: format!("{name}.out")})).collect()
}

/// The samples are only in the statement, since a failed test of no points ends the judging.
pub fn pack_for_dmoj<'c>(problem: &'c Hosted, packing: &mut Packing<'c>) -> Result<()> {
    let settings = problem.settings;
    let mut batches = Vec::new();
    for subtask in &settings.subtasks {
        let cases = listed_cases(problem, subtask, ["in", "out"]);
        batches.push(json!({"points": subtask.points, "batched": cases}));
    }
    packing.add("init.yml", yaml(&json!({"test_cases": batches}))?);
    for statement in &problem.statements {
        let markdown = problem.markdown(statement, Samples::Headed);
        packing.add(statement::file_name(&statement.language), markdown);
    }
    problem.add_named(|test| test.flat_name(), "out", packing);
    packing.note(format!(
        "unpack it into the folder `{}` on the judge; the site ignores an uploaded init.yml",
        settings.name
    ));
    packing.note(format!(
        "on the site, paste in statement.{}.md, and set {} s, {} MB and partial points",
        settings.language,
        settings.time_limit.as_secs_f64(),
        settings.memory_limit_mb
    ));
    Ok(())
}

pub fn pack_for_hydro<'c>(
    problem: &'c Hosted,
    packing: &mut Packing<'c>,
    sink: &dyn Sink,
) -> Result<()> {
    let settings = problem.settings;
    packing.folder = Some(settings.name.clone());
    packing.add("problem.yaml", yaml(&json!({"pid": settings.name, "title": problem.title()}))?);
    for statement in &problem.statements {
        let path = format!("problem_{}.md", statement.language.replace('-', "_"));
        packing.add(path, problem.markdown(statement, Samples::Marked));
    }
    let mut subtasks = Vec::new();
    for (subtask, id) in settings.subtasks.iter().zip(1..) {
        let cases = listed_cases(problem, subtask, ["input", "output"]);
        subtasks.push(json!({"id": id, "score": subtask.points, "type": "min", "cases": cases}));
    }
    let mut config = json!({
        "type": "default",
        "time": format!("{}ms", settings.time_limit.as_millis()),
        "memory": format!("{}m", settings.memory_limit_mb),
        "subtasks": subtasks,
    });
    if let Some(rate) = caps::fit(packing, settings.time_limit, sink) {
        for language in caps::SLOW_LANGUAGES {
            config["time_limit_rate"][language] = json!(rate);
        }
    }
    packing.add("testdata/config.yaml", yaml(&config)?);
    problem.add_named(|test| format!("testdata/{}", test.flat_name()), "out", packing);
    packing.note("upload it on the problem list, with Import from Hydro");
    Ok(())
}

pub fn pack_for_qduoj<'c>(problem: &'c Hosted, layout: &JudgeLayout, packing: &mut Packing<'c>) {
    let settings = problem.settings;
    packing.folder = Some("1".into());
    problem.add_numbered(layout.numbering, ["testcase/#.in", "testcase/#.out"], packing);
    let mut scores = Vec::new();
    for subtask in &settings.subtasks {
        let count = problem.tests_of(subtask).count() as u32;
        for index in 0..count {
            // The shares add up to the subtask's points, but the importer takes no share of 0.
            let score = ((subtask.points + index) / count).max(1);
            let number = scores.len() + 1;
            let input = format!("{number}.in");
            let output = format!("{number}.out");
            scores.push(json!({"score": score, "input_name": input, "output_name": output}));
        }
    }
    let sample = |test: &Test| {
        let output = format!("{}\n", test.answer);
        json!({"input": test.case.to_string(), "output": output})
    };
    let [description, input, output, hint] = qduoj_fields(problem);
    let cut = |text: &str, most: usize| text.chars().take(most).collect::<String>();
    let config = json!({
        "display_id": cut(&settings.name, 24),
        "title": cut(problem.title(), 128),
        "description": description,
        "input_description": input,
        "output_description": output,
        "hint": hint,
        "samples": problem.samples.iter().map(sample).collect::<Vec<Value>>(),
        "time_limit": settings.time_limit.as_millis() as u64,
        "memory_limit": settings.memory_limit_mb,
        "rule_type": "OI",
        "test_case_score": scores,
        "source": cut(&settings.credits, 200),
        "template": {},
        "spj": null,
        "answers": [],
        "tags": [],
    });
    packing.add("problem.json", format!("{config:#}\n"));
    packing.note("QDUOJ has no subtasks, so each test gives a share of its subtask's points");
    if problem.statements.len() > 1 {
        packing.note(format!("it holds one statement, that in `{}`", settings.language));
    }
    packing.note("upload it in the admin pages, with Import QDUOJ Problems, and make it visible");
}

/// The main statement as QDUOJ's description, input, output and hint.
fn qduoj_fields(problem: &Hosted) -> [Value; 4] {
    let statement = &problem.statements[0];
    let markdown = problem.markdown(statement, Samples::Omitted);
    let mut fields: [String; 4] = Default::default();
    let mut is_past_input = false;
    for section in markup::sections(&markdown) {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        let heading = heading.trim_matches(['#', ' ']);
        match statement.headings().iter().position(|known| *known == heading) {
            Some(index) => {
                fields[1 + index] += body;
                is_past_input = true;
            }
            None if is_past_input => fields[3] += section,
            None => fields[0] += section,
        }
    }
    fields.map(|field| json!({"format": "html", "value": markup::html(&field)}))
}

pub fn pack_for_cms<'c>(
    problem: &'c Hosted,
    layout: &JudgeLayout,
    packing: &mut Packing<'c>,
) -> Result<()> {
    let settings = problem.settings;
    let group = |subtask: &Subtask| json!([subtask.points, problem.tests_of(subtask).count()]);
    let config = json!({
        "name": settings.name,
        "title": problem.title(),
        "primary_language": settings.language,
        "time_limit": settings.time_limit.as_secs_f64(),
        "memory_limit": settings.memory_limit_mb,
        "n_input": problem.tests.len(),
        "score_type": "GroupMin",
        "score_type_parameters": settings.subtasks.iter().map(group).collect::<Vec<Value>>(),
        "score_mode": "max",
        "token_mode": "disabled",
        "public_testcases": "all",
        "infile": "",
        "outfile": "",
    });
    packing.add("task.yaml", yaml(&config)?);
    problem.add_samples("att/", "out", packing);
    problem.add_numbered(layout.numbering, layout.tests, packing);
    packing.note(format!("unpack it into a folder named `{}`", settings.name));
    if let Some(pdf) = &problem.pdf {
        packing.add("statement/statement.pdf", pdf.as_slice());
    } else {
        packing.add("statement/statement.html", problem.page(settings));
        packing.note("CMS needs a PDF: print statement/statement.html to statement.pdf beside it");
    }
    Ok(())
}
