//! Packs a whole problem in QDUOJ's own format.

use serde_json::{Value, json};

use super::packing::Packing;
use crate::batch::test_set::Test;
use crate::problem::statement::html::{Formulas, html};
use crate::problem::statement::{Samples, Scoring, markup, words};

pub fn pack(packing: &mut Packing) {
    let package = packing.package;
    let settings = &package.settings;
    packing.folder = Some("1".into());
    packing.add_numbered_tests("testcase/");
    let mut scores = Vec::new();
    for group in package.groups() {
        let count = group.tests.len() as u32;
        for index in 0..count {
            // The tests' scores add up to the subtask's points, but the importer refuses a score of
            // 0.
            let score = ((group.points + index) / count).max(1);
            let [input, output] = packing.layout.numbered_paths(scores.len(), package.tests.len());
            scores.push(json!({"score": score, "input_name": input, "output_name": output}));
        }
    }
    packing.refuse_web_images(&package.statements.by_language[..1]);
    let sample = |test: &Test| {
        let output = format!("{}\n", test.answer);
        json!({"input": test.case.to_string(), "output": output})
    };
    let [description, input, output, hint] = fields(packing);
    let cut = |text: &str, max: usize| text.chars().take(max).collect::<String>();
    let config = json!({
        "display_id": cut(&settings.name, 24),
        "title": cut(package.title(), 128),
        "description": description,
        "input_description": input,
        "output_description": output,
        "hint": hint,
        "samples": package.samples.iter().map(sample).collect::<Vec<Value>>(),
        "time_limit": settings.time_limit.as_millis() as u64,
        "memory_limit": settings.memory_limit_mb,
        "rule_type": if settings.subtasks.is_empty() { "ACM" } else { "OI" },
        "test_case_score": scores,
        "source": cut(&settings.credits, 200),
        "template": {},
        "spj": null,
        "answers": [],
        // QDUOJ's form for a problem cannot be saved without a tag.
        "tags": ["simulation"],
    });
    packing.add("problem.json", format!("{config:#}\n"));
    if !settings.subtasks.is_empty() {
        packing.lose("QDUOJ has no subtasks, so each test gives a share of its subtask's points");
        packing.note_lost_needs();
    }
    if package.statements.by_language.len() > 1 {
        packing.lose(format!("it contains one statement, that in `{}`", settings.language));
    }
    packing.note("upload it in the admin pages, with Import QDUOJ Problems, and make it visible");
}

/// Splits the main statement into QDUOJ's description, input, output and hint.
fn fields(packing: &mut Packing) -> [Value; 4] {
    let package = packing.package;
    let statement = &package.statements.by_language[0];
    let words = words(&statement.language);
    let markdown = package.markdown(statement, Samples::Omitted, Scoring::TestByTest);
    let markdown = package.statements.embed_images(&markdown);
    let [mut description, mut input, mut output, mut hint]: [String; 4] = Default::default();
    for section in markup::sections(&markdown) {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        let names = |word: &str| {
            heading.starts_with("##") && heading.to_lowercase().contains(&word.to_lowercase())
        };
        if input.is_empty() && names(words.input) {
            input += body;
        } else if output.is_empty() && names(words.output) {
            output += body;
        } else if input.is_empty() && output.is_empty() {
            description += section;
        } else {
            hint += section;
        }
    }
    for (field, word) in [(&mut input, words.input), (&mut output, words.output)] {
        if field.trim().is_empty() {
            *field = words.see_above.into();
            packing.note(format!(
                "no heading says \"{word}\", so that field points to the description"
            ));
        }
    }
    [description, input, output, hint]
        .map(|field| json!({"format": "html", "value": html(&field, Formulas::AsTyped)}))
}
