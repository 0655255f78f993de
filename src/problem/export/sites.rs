//! The formats of DMOJ and CMS, and the formats that contain only tests.

use serde_json::{Value, json};

use super::layouts::Platform;
use super::package::{Package, TestGroup};
use super::packing::Packing;
use crate::console::report::Result;
use crate::problem::statement::{self, Samples, Scoring, markup};

pub fn pack_tests_only(packing: &mut Packing) {
    if packing.layout.platform == Platform::Plain {
        packing.add_samples("", "out");
        packing.add_named_tests(|test| test.flat_name.clone(), "out");
    } else {
        packing.add_numbered_tests("");
        if std::mem::take(&mut packing.sample_count) > 0 {
            packing.lose("it contains no samples; add them on the judge");
        }
    }
    if !packing.package.is_bare() {
        packing.lose("it contains no statement, subtasks or limits; set them on the judge");
    }
    if packing.layout.platform == Platform::Polygon {
        packing.note(
            "to use it, add its files as tests; with no problem.xml, it is not a Polygon package",
        );
    }
}

/// Lists a group's tests as tables with these two keys.
pub fn listed_cases(package: &Package, group: &TestGroup, [input, answer]: [&str; 2]) -> Value {
    let names = group.tests.iter().map(|&index| &package.tests[index].flat_name);
    names.map(|name| json!({input: format!("{name}.in"), answer: format!("{name}.out")})).collect()
}

/// Lists the groups that this one needs, counted from 1.
pub fn listed_needs(group: &TestGroup) -> Value {
    group.needs.iter().map(|index| index + 1).collect()
}

/// Packs for DMOJ. The samples appear only in the statement, because failing a test of no points
/// would end the judging.
pub fn pack_for_dmoj(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let settings = &package.settings;
    packing.add_named_tests(|test| test.flat_name.clone(), "out");
    packing.note(
        "unpack it into the problem's folder on the judge; the site ignores an uploaded init.yml",
    );
    if package.is_bare() {
        let names = package.tests.iter().map(|test| &test.flat_name);
        let lines = names.map(|name| format!("- {{in: {name}.in, out: {name}.out, points: 1}}\n"));
        packing.add("init.yml", format!("test_cases:\n{}", lines.collect::<String>()));
        return Ok(());
    }
    let mut batches = Vec::new();
    for group in package.groups() {
        let cases = listed_cases(package, &group, ["in", "out"]);
        let mut batch = json!({"points": group.points, "batched": cases});
        if !group.needs.is_empty() {
            batch["dependencies"] = listed_needs(&group);
        }
        batches.push(batch);
    }
    packing.add_yaml("init.yml", json!({"test_cases": batches}))?;
    for statement in &package.statements.by_language {
        let markdown = package.markdown(statement, Samples::Headed, Scoring::SubtasksWithNeeds);
        // The site renames an upload of any other type to `.png`.
        let markdown = packing.add_images(&statement.language, &markdown, "", Some(".gif"));
        packing.add(statement::file_name(&statement.language), markup::for_dmoj(&markdown));
    }
    packing.note(format!(
        "on the site, paste in statement.{}.md, and set {} s and {} MB{}",
        settings.language,
        settings.time_limit.as_secs_f64(),
        settings.memory_limit_mb,
        if settings.subtasks.is_empty() { "" } else { ", with partial points" }
    ));
    if !package.statements.images.is_empty() {
        packing.note("upload the images in the site's editor, and use the addresses that it gives");
    }
    Ok(())
}

pub fn pack_for_cms(packing: &mut Packing) -> Result<()> {
    let package = packing.package;
    let settings = &package.settings;
    let mut config = json!({
        "name": settings.name,
        "title": package.title(),
        "primary_language": settings.language,
        "time_limit": settings.time_limit.as_secs_f64(),
        "memory_limit": settings.memory_limit_mb,
        "n_input": package.tests.len(),
        "score_mode": "max",
        "token_mode": "disabled",
        "public_testcases": "all",
        "infile": "",
        "outfile": "",
    });
    packing.note(format!("unpack it into a folder named `{}`", settings.name));
    if package.is_bare() {
        packing.note("CMS needs a statement: add statement/statement.pdf");
    } else {
        config["score_type"] = json!("GroupMin");
        config["score_type_parameters"] = cms_groups(package);
        if let Some(pdf) = &package.statements.pdf {
            packing.add("statement/statement.pdf", pdf.as_slice());
        } else {
            packing.refuse_web_images(&package.statements.by_language);
            packing.add("statement/statement.html", package.page(Scoring::SubtasksWithNeeds));
            packing
                .note("CMS needs a PDF: print statement/statement.html to statement.pdf beside it");
        }
    }
    packing.add_samples("att/", "out");
    packing.add_numbered_tests("");
    packing.add_yaml("task.yaml", config)
}

/// Describes the groups for CMS. A group is normally its points and a count of consecutive tests.
/// If groups share tests, all must select theirs by a pattern instead, which matches a test's
/// three-digit index.
fn cms_groups(package: &Package) -> Value {
    let groups = package.groups();
    let parameters = |group: &TestGroup| {
        if !package.settings.has_needs() {
            return json!([group.points, group.tests.len()]);
        }
        let needed = group.needs.iter().flat_map(|&index| &groups[index].tests);
        let names: Vec<String> =
            needed.chain(&group.tests).map(|index| format!("{index:03}")).collect();
        json!([group.points, format!("({})$", names.join("|"))])
    };
    groups.iter().map(parameters).collect()
}
