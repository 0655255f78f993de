//! The end of a message, which names the flag that would help.

use crate::app::report::Remedy;
use crate::escape::escape;

pub const READ_WITHOUT_MAPPING: &str = "run again once the files are complete, or with --no-mmap";

pub fn advice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Force => "--force replaces it".into(),
        Remedy::ReadWithoutMapping => READ_WITHOUT_MAPPING.into(),
        Remedy::Pair { input, answer } => {
            let pair = format!("try --pair {}", quoted(&format!("{input}={answer}")));
            // A glob gives the same answers if it is only the extension that differs.
            let is_glob = input.starts_with("*.") && answer == "*.out";
            if is_glob { format!("{pair}, or --glob {}", quoted(input)) } else { pair }
        }
        Remedy::NameThePairs => "say which is whose with --pair 'INPUT=ANSWER'".into(),
        Remedy::Root => "give a folder above both, or name it with --root".into(),
        Remedy::Prune => "--prune removes it".into(),
        Remedy::Rewrite => {
            "`fishking solve --write` rewrites all but numbered and compressed ones".into()
        }
        Remedy::Extension(extension) => format!("--ext {extension} names new ones like them"),
        Remedy::OutDir => "say where they go with --out-dir DIR".into(),
        Remedy::OtherRanges => "change --rows, --cols, --sharks or --speed".into(),
        Remedy::Validate => "`fishking validate` says why".into(),
        Remedy::AcceptUnconfined => {
            "to accept that, as in a virtual machine, add --sandbox off".into()
        }
        Remedy::DrawAfresh => {
            "to draw afresh, move their folders out of `tests`, and run `fishking init` again"
                .into()
        }
        Remedy::MoreRuns => "raise --runs".into(),
        Remedy::ShorterTimeLimit => {
            "lower --time-limit, or choose fewer tests with `fishking audit --pick`".into()
        }
    }
}

/// Text that a shell takes as one word, whatever it holds.
fn quoted(text: &str) -> String {
    format!("'{}'", escape(text).replace('\'', r"'\''"))
}
