//! The end of a message, which names the flag that would help.

use crate::app::report::Remedy;

pub const WAIT_FOR_FILES: &str = "run again once the files are complete";

pub fn advice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Force => "--force replaces it".into(),
        Remedy::WaitForFiles => WAIT_FOR_FILES.into(),
        Remedy::Pair => "name inputs and their answers as in --pair '*.inp=*.out'".into(),
        Remedy::Root => "give a folder above both, or name it with --root".into(),
        Remedy::Prune => "--prune removes it".into(),
        Remedy::Rewrite => "`fishking solve --write --force` rewrites it".into(),
        Remedy::Extension(extension) => format!("--ext {extension} names new ones like them"),
        Remedy::OutDir => "say where they go with --out-dir DIR".into(),
        Remedy::OtherRanges => "change --rows, --cols, --sharks or --speed".into(),
        Remedy::Validate => "`fishking validate` says why".into(),
        Remedy::AcceptUnconfined => {
            "to accept that, as in a virtual machine, add --sandbox off".into()
        }
        Remedy::Redraw => "`fishking init DIR --redraw` brings the drawn tests in step".into(),
        Remedy::Allow(kind) => format!("or accept it with --allow {kind}"),
        Remedy::MoreRuns => "raise --runs".into(),
        Remedy::ShorterTimeLimit => {
            "lower --time-limit, or choose fewer tests with `fishking audit --pick`".into()
        }
    }
}
