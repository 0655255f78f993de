//! The end of a message, which names the flag that would help.

use crate::app::report::Remedy;

pub const READ_WITHOUT_MAPPING: &str = "run again once the files are complete, or with --no-mmap";

pub fn advice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Force => "--force replaces it".into(),
        Remedy::ReadWithoutMapping => READ_WITHOUT_MAPPING.into(),
        Remedy::Glob(pattern) => {
            format!("pick other files with --glob '{}'", pattern.replace('\'', "?"))
        }
        Remedy::Extension(extension) => format!("--ext {extension} names new ones like them"),
        Remedy::OutDir => "say where they go with --out-dir DIR".into(),
        Remedy::OtherRanges => "change --rows, --cols, --sharks or --speed".into(),
        Remedy::Validate => "`fishking validate` says why".into(),
        Remedy::ShorterTimeLimit => {
            "lower --time-limit, or choose fewer tests with `fishking audit --pick`".into()
        }
    }
}
