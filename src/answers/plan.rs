//! Plans which answer files belong to which inputs, for `solve` and `check`.

use std::borrow::Cow;
use std::path::PathBuf;

use super::orphans::{Pruner, StaleAnswer};
use crate::batch::solving::Solver;
use crate::console::report::{Advice, CommandError, Kind, Result, Sink, Warning, show_path};
use crate::console::system::leak_until_exit;
use crate::files::Entry;
use crate::files::find::Found;
use crate::files::find::answers::{self, KeptAnswers};
use crate::files::find::role::{Classifier, FolderRole, Role};
use crate::files::find::shard::Shard;
use crate::files::naming::candidates::Naming;
use crate::files::naming::owners::{Owners, Targets};

/// The settings of one run of `solve` or `check`.
pub struct BulkRun<'a> {
    pub solver: Solver,
    pub naming: &'a Naming,
    pub shard: Option<Shard>,
    pub sink: &'a dyn Sink,
}

/// The answer files of all the inputs. Every shard plans for all inputs, so that the shards agree
/// about any conflict.
pub struct Plan<'a> {
    bulk: &'a BulkRun<'a>,
    found: &'a Found,
    pub owners: Owners<'a>,
    /// The orphans of this shard, if they were asked for.
    pub orphans: Vec<StaleAnswer>,
}

impl<'a> BulkRun<'a> {
    pub fn is_in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(entry))
    }

    pub fn plan(&'a self, found: &'a Found, finds_orphans: bool) -> Result<Plan<'a>> {
        let inputs = &found.walked.inputs;
        if inputs.iter().any(Entry::is_stdin) {
            return Err(CommandError::usage(
                "standard input has no answer file, so name files or directories",
            ));
        }
        let kept = if finds_orphans {
            answers::kept_for(found, self.naming)
        } else {
            KeptAnswers::default()
        };
        let listed: Vec<&Entry> = found.walked.listed.iter().chain(&kept.listed).collect();
        let mut owners = Owners::new(self.naming, &found.folders, inputs, &listed);
        let why = "that could be the answer of several inputs";
        let ambiguous = Vec::from_iter(std::mem::take(owners.ambiguous.get_mut()));
        if let Some(warning) = Warning::skipped(Kind::AMBIGUOUS_ANSWER, "file", why, ambiguous) {
            self.sink.warning(&warning.with_advice(Advice::RENAME));
        }
        let Naming { extension, out_dir, .. } = self.naming;
        let may_mislead = extension.is_some() && out_dir.is_none() && !found.roots.is_empty();
        for (input, targets) in inputs.iter().zip(&mut owners.targets) {
            // An input may be a link to a file that this same run would write.
            if !input.is_regular
                && !input.is_in_archive()
                && let Err(cause) = input.path.metadata()
            {
                *targets = Err(CommandError::reading(&input.path, &cause));
            } else if may_mislead
                && let Some(error) = self.named_like_an_input(found, input, targets)
            {
                *targets = Err(error);
            }
        }
        let mut plan = Plan { bulk: self, found, owners, orphans: Vec::new() };
        if finds_orphans {
            plan.orphans = plan.pruner().orphans(&kept, self.shard);
        }
        leak_until_exit(kept);
        Ok(plan)
    }

    /// Returns an error if the answer file would be mistaken for an input. With `--ext txt`, the
    /// next run would treat the answer of `input.in` as a case.
    fn named_like_an_input(
        &self,
        found: &Found,
        input: &Entry,
        targets: &Targets,
    ) -> Option<CommandError> {
        let Found { folders, patterns, .. } = found;
        let classifier = Classifier { folders, patterns, naming: self.naming };
        let asked = Entry { depth: input.depth, ..targets.as_ref().ok()?.first()?.clone() };
        let role = classifier.role(&folders.locate(&asked), &asked, FolderRole::Ordinary, None);
        (role == Role::Input && asked.folder() == input.folder()).then(|| {
            let file = show_path(&asked.path);
            let cause = format!("its answer file {file} would be taken for an input");
            CommandError::new(Kind::SHARED_ANSWER, cause).in_file(&input.path)
        })
    }
}

impl Plan<'_> {
    /// Returns this shard's inputs, and the answer files of each.
    pub fn share(&self) -> (Cow<'_, [Entry]>, Cow<'_, [Targets]>) {
        let inputs = &self.found.walked.inputs;
        if self.bulk.shard.is_none() {
            return (inputs.into(), self.owners.targets.as_slice().into());
        }
        let all = inputs.iter().zip(&self.owners.targets);
        let own = all.filter(|(input, _)| self.bulk.is_in_shard(input));
        let (inputs, targets): (Vec<Entry>, Vec<Targets>) =
            own.map(|(input, targets)| (input.clone(), targets.clone())).unzip();
        (inputs.into(), targets.into())
    }

    pub fn pruner(&self) -> Pruner<'_> {
        let BulkRun { solver, sink, .. } = *self.bulk;
        Pruner { found: self.found, owners: &self.owners, solver, sink }
    }

    /// Returns the input of this shard that owns a link's target, even if the target does not exist
    /// yet.
    pub fn owner_behind(&self, link: &Entry) -> Option<&Entry> {
        /// Linux follows at most this many links.
        const MAX_LINKS: usize = 40;
        let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let end = std::iter::successors(next(&link.path), next).take(MAX_LINKS).last()?;
        let end = Entry::named(end);
        let folders = &self.found.folders;
        let owner = self.owners.owner(&folders.locate(&end))?;
        let index = self.found.walked.inputs.element_offset(owner)?;
        let identity = |file: &Entry| folders.identity_of(file);
        let is_target =
            self.owners.targets[index].iter().flatten().any(|own| identity(own) == identity(&end));
        (is_target && self.bulk.is_in_shard(owner)).then_some(owner)
    }

    /// Returns a warning if a new answer file would get a different extension from its neighbours.
    pub fn mixed_extensions(&self) -> Option<Warning> {
        let folders = &self.found.folders;
        let is_odd = |file: &&Entry| {
            !file.is_regular
                && file.path.extension().is_some_and(|extension| extension == "out")
                && folders.index(folders.locate(file).folder).has_ans_files
        };
        let first = self.owners.targets.iter().flatten().flatten().find(is_odd)?;
        let message = "this new answer file ends in .out, among others that end in .ans";
        let warning = Warning::about(Kind::MIXED_EXTENSIONS, &first.path, message);
        let is_chosen = self.bulk.naming.extension.is_some() || !self.bulk.naming.pairs.is_empty();
        (!is_chosen).then(|| warning.with_advice(Advice::ANS_EXTENSION))
    }
}
