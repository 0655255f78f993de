//! Writes generated inputs and their answers, so that an input never lies beside a wrong answer.

use std::fs;
use std::path::{Path, PathBuf};

use crate::batch::answer_file::{self, Contents, FileResult, Update, Writing};
use crate::batch::answers::Answers;
use crate::batch::jobs;
use crate::batch::solving::Solver;
use crate::console::report::{Advice, CommandError, Kind, Result, Sink, Warning};
use crate::console::system::{check_descriptors, within_memory};
use crate::files::naming::candidates::Naming;
use crate::files::naming::folders::Folders;
use crate::files::naming::owners::Owners;
use crate::files::volume::Volume;
use crate::files::write::atomic::{self, Decision, Existing, Written};
use crate::files::write::output::OutputKind;
use crate::files::write::undo::Undo;
use crate::files::{Entry, folder_lock};
use crate::solver::case::Case;

/// Cases are planned in groups of this size, which limits the memory for a very large count.
const PLANNED_AT_ONCE: usize = 1 << 14;

/// Writes generated cases into one folder.
#[derive(Clone, Copy)]
pub struct CaseWriter<'a> {
    pub dir: &'a Path,
    pub with_answers: bool,
    pub force: bool,
    pub solver: Solver,
    pub sink: &'a dyn Sink,
}

/// The cases to write, by their index.
pub struct Cases<'a> {
    pub count: usize,
    /// Returns the stem of a case's file name.
    pub name: &'a (dyn Fn(usize) -> String + Sync),
    pub make: &'a (dyn Fn(usize) -> Result<Case> + Sync),
    /// An estimate of the most memory that one case needs.
    pub max_bytes: u64,
}

/// One case, with the paths of its input and its answers.
struct Planned<'a> {
    path: &'a Path,
    case: &'a Case,
    targets: &'a [Entry],
    owners: &'a Owners<'a>,
    threads: usize,
}

/// What happened to one file.
struct FileOutcome {
    path: PathBuf,
    written: Result<Written>,
}

/// A change to the folder. An input is reported before its answers.
pub enum CaseEvent<'a> {
    File(&'a FileResult<'a>),
    /// An answer file was removed because its input was replaced.
    Removed {
        path: &'a Path,
        input: &'a Path,
        held: &'a str,
    },
}

impl CaseWriter<'_> {
    pub fn write(&self, cases: &Cases, mut on_event: impl FnMut(CaseEvent) + Send) -> Result<()> {
        check_descriptors()?;
        fs::create_dir_all(self.dir).map_err(|cause| CommandError::writing(self.dir, &cause))?;
        // Two simultaneous runs could each leave its answer beside the other's input, so they take
        // turns.
        let lock = folder_lock::take_folder(self.dir, self.sink);
        if let Some(cause) = lock.as_ref().err().filter(|_| self.force) {
            let cause = format!("nothing is replaced, since it cannot be locked: {cause}");
            return Err(CommandError::new(Kind::WRITE, cause).in_file(self.dir));
        }
        let naming = Naming::default();
        let folders = Folders::default();
        let tree = Entry { depth: 0, ..Entry::named(self.dir.to_owned()) };
        // Each plan examines the whole folder, so a large folder gets larger groups.
        let at_once =
            folders.children(folders.get(&Volume::Disk, self.dir)).len().max(PLANNED_AT_ONCE);
        self.sink.progress().begin_files(cases.count);
        for first in (0..cases.count).step_by(at_once) {
            let input = |index: usize| Entry::named(self.dir.join((cases.name)(index) + ".in"));
            let inputs: Vec<Entry> = (first..cases.count.min(first + at_once)).map(input).collect();
            let owners = Owners::new(&naming, &folders, &inputs, &[&tree]);
            self.write_share(cases, first, &inputs, &owners, &mut on_event)?;
        }
        self.sink.progress().end();
        Ok(())
    }

    /// Writes the cases from index `first` on, as `inputs`. The first pass replaces nothing. The
    /// cases that need `force` get a second pass, after their old files are saved in the undo.
    fn write_share(
        &self,
        cases: &Cases,
        first: usize,
        inputs: &[Entry],
        owners: &Owners,
        on_event: &mut (impl FnMut(CaseEvent) + Send),
    ) -> Result<()> {
        let write = |writer: CaseWriter, offset: usize, threads: usize| {
            let path = &inputs[offset].path;
            let outcomes = within_memory(|| {
                let targets = owners.targets[offset].as_deref().map_err(Clone::clone)?;
                let case = &(cases.make)(first + offset)?;
                writer.write_case(&Planned { path, case, targets, owners, threads })
            });
            outcomes.unwrap_or_else(|error| {
                vec![FileOutcome { path: path.clone(), written: Err(error.in_file(path)) }]
            })
        };
        let needs_force = |outcome: &FileOutcome| match &outcome.written {
            Ok(Written::Kept(why)) => why.advice == Some(Advice::FORCE),
            _ => false,
        };
        let mut deferred = Vec::new();
        let gentle = CaseWriter { force: false, ..*self };
        let first_pass = |offset: usize, threads: usize| (write(gentle, offset, threads), 0);
        jobs::on_cases(inputs.len(), cases.max_bytes, first_pass, |offset, outcomes| {
            if self.force && outcomes.iter().any(needs_force) {
                let targets = owners.targets[offset].as_deref().unwrap_or_default();
                deferred.push((offset, answer_file::with_numbers(targets)));
            } else {
                self.report(&inputs[offset], outcomes, &[], on_event);
            }
        });

        let mut old_files = Vec::new();
        for (offset, answers) in &deferred {
            let answer_files = answers.iter().map(|(file, _)| *file);
            old_files.extend(answer_files.chain([&inputs[*offset]]).map(|old| old.below(self.dir)));
        }
        Undo::save(&old_files, self.sink)?;
        let second_pass =
            |index: usize, threads: usize| (write(*self, deferred[index].0, threads), 0);
        jobs::on_cases(deferred.len(), cases.max_bytes, second_pass, |index, outcomes| {
            let (offset, answers) = &deferred[index];
            self.report(&inputs[*offset], outcomes, answers, on_event);
        });
        Ok(())
    }

    /// Warns about numbered cases after this run's last one, which an earlier and longer run left
    /// behind.
    pub fn warn_of_left_overs(&self, prefix: &str, count: usize) {
        let is_left_over = |path: &PathBuf| {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let digits = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(".in"));
            digits.is_some_and(|digits| {
                digits.len() >= 6 && digits.parse().is_ok_and(|number: usize| number > count)
            })
        };
        let children = Volume::Disk.children(self.dir).unwrap_or_default();
        let paths = children.into_iter().map(|(path, _)| path).filter(is_left_over);
        let why = "that an earlier run left";
        self.sink.warn_of_skipped(Kind::LEFT_OVER, "case", why, paths.collect());
    }

    /// `old_answers` are the case's answer files with the answers that they held before.
    fn report(
        &self,
        input: &Entry,
        outcomes: Vec<FileOutcome>,
        old_answers: &[(&Entry, String)],
        on_event: &mut impl FnMut(CaseEvent),
    ) {
        self.sink.progress().advance();
        let lost_from = |path: &Path| {
            let (file, held) = old_answers.iter().find(|(file, _)| file.path == path)?;
            let is_same = answer_file::read(file, 1).is_ok_and(|now| now.lines() == held);
            (!is_same).then_some(held.as_str())
        };
        for FileOutcome { path, written } in outcomes {
            match written {
                Ok(written) => {
                    let held = lost_from(&path);
                    let written = if held.is_some() { Written::Replaced } else { written };
                    on_event(CaseEvent::File(&FileResult { path: &path, written, held }));
                }
                Err(error) => self.sink.error(&error),
            }
        }
        for (file, held) in old_answers.iter().filter(|(file, _)| !file.path.exists()) {
            on_event(CaseEvent::Removed { path: &file.path, input: &input.path, held });
        }
    }

    fn write_case(&self, planned: &Planned) -> Result<Vec<FileOutcome>> {
        let Planned { path, targets, owners, .. } = *planned;
        let written = self.write_input(planned);
        // If a kept answer file stopped the input from being written, the answer file is the one to
        // name.
        let path = match &written {
            Ok(Written::Kept(Warning { paths, .. })) => paths[0].clone(),
            _ => path.to_owned(),
        };
        let is_in_place = !matches!(written, Err(_) | Ok(Written::Kept(_)));
        let mut outcomes = vec![FileOutcome { path, written }];
        if self.with_answers && is_in_place {
            let answers = self.answers(planned)?;
            let writing = Writing { force: self.force, ..Writing::default() };
            for target in targets {
                let written = match answer_file::write(target, &answers, writing, owners) {
                    Ok(Update::Done(written)) => Ok(written),
                    // Only the second pass has `force`, and the undo zip has been written by then.
                    Ok(Update::Deferred { .. }) => {
                        let replace = || Ok(Decision::ReplaceUnsynced);
                        atomic::write(&target.path, answers.text().as_bytes(), replace)
                    }
                    Err(error) => Err(error),
                };
                outcomes.push(FileOutcome { path: target.path.clone(), written });
            }
        }
        Ok(outcomes)
    }

    fn answers(&self, planned: &Planned) -> Result<Answers> {
        self.solver.solve_case(planned.case, planned.threads, self.sink).map(Answers::one)
    }

    fn write_input(&self, planned: &Planned) -> Result<Written> {
        let Planned { path, case, targets, owners, .. } = *planned;
        let text = case.to_bytes();
        if atomic::inspect(path, &text)? == Existing::Absent {
            // An answer whose input was deleted may still be right for the new input.
            let is_right = |contents: &Contents| Ok(contents.is_right(&self.answers(planned)?));
            match self.about_old_answers(targets, owners, is_right)? {
                Decision::Keep(kept) => return Ok(Written::Kept(kept)),
                Decision::ReplaceAndRemove(stale) => {
                    for old in &stale {
                        fs::remove_file(old).map_err(|cause| CommandError::writing(old, &cause))?;
                    }
                }
                _ => {}
            }
        }
        atomic::write(path, &text, || {
            if !OutputKind::Case.fits(path) {
                let reason = "it contains something other than a case, which is never replaced";
                return Ok(Decision::Keep(atomic::kept(path, reason)));
            }
            if !self.force {
                return Ok(Decision::if_forced(path, false));
            }
            if owners.is_linked_to(path) {
                return Ok(Decision::Keep(atomic::kept(path, "some file is a link to it")));
            }
            self.about_old_answers(targets, owners, |_| Ok(false))
        })
    }

    /// Decides about the answers that would not match the new input. Either all of them are
    /// removed, or the input is not written.
    fn about_old_answers(
        &self,
        targets: &[Entry],
        owners: &Owners,
        is_right: impl Fn(&Contents) -> Result<bool>,
    ) -> Result<Decision> {
        let mut stale = Vec::new();
        for old in targets {
            let contents = answer_file::read(old, 1)?;
            if contents == Contents::Missing || is_right(&contents)? {
                continue;
            }
            let lead = "its input was not written, since";
            if let Some(kept) = contents.protection(&old.path, self.force, lead) {
                return Ok(Decision::Keep(kept));
            }
            if owners.is_linked_to(&old.path) && !old.path.is_symlink() {
                let reason = format!("{lead} some file is a link to it");
                return Ok(Decision::Keep(atomic::kept(&old.path, &reason)));
            }
            stale.push(old.path.clone());
        }
        Ok(Decision::ReplaceAndRemove(stale))
    }
}
