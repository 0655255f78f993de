//! Works out what the folder listings prove about inputs that do not exist.
//!
//! Every file has a *place*: its path below its given directory, joined to the folder where that
//! directory's answers are kept. The naming rules alone then lead from an answer's place to its
//! input's place, with or without an out-dir, and however many directories share it. Places are
//! *folded* to one spelling, so that `input/2.IN` and `output/2.in` count as the same.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::Entry;
use crate::files::archive::is_archive_name;
use crate::files::disk::FileKind;
use crate::files::find::Found;
use crate::files::naming::folders::Folders;
use crate::files::naming::names;
use crate::files::naming::words::folded;
use crate::files::volume::Volume;

/// Everything that the walk saw, indexed by place.
pub struct FileInventory<'a> {
    found: &'a Found,
    out_dir: Option<&'a Path>,
    /// The given directories, indexed by their places.
    roots: HashMap<PathBuf, Vec<&'a Entry>>,
    /// The places of all files that are not answers, each also cut off at every dot of its name.
    stems: HashSet<PathBuf>,
    /// The folders, links and archives that the walk did not enter.
    unentered: HashSet<PathBuf>,
    /// The folders that contain files other than answers, but no valid input.
    foreign_folders: HashSet<PathBuf>,
    /// The given directories that have no valid input anywhere.
    foreign_trees: HashSet<PathBuf>,
}

/// The folders that contain a valid input.
struct GoodFolders {
    folded: HashSet<PathBuf>,
    /// These folders, and every folder above them.
    ancestors: HashSet<PathBuf>,
}

impl GoodFolders {
    /// A folder behind a link counts both where it really is, and where the walk met it.
    fn new(folders: &Folders, good: &HashMap<&Path, &Entry>) -> Self {
        let mut paths: Vec<PathBuf> = good.keys().map(PathBuf::from).collect();
        for input in good.values() {
            paths.extend(folders.resolved(input).parent().map(PathBuf::from));
        }
        GoodFolders {
            folded: paths.iter().map(|path| folded(path)).collect(),
            ancestors: paths.iter().flat_map(|path| path.ancestors()).map(PathBuf::from).collect(),
        }
    }
}

impl<'a> FileInventory<'a> {
    /// Builds the inventory. `answers` are the identities of the files that cannot be inputs.
    /// `beside` are the folders that were listed only to find answers. `good` has one valid input
    /// for each folder that contains any.
    pub fn take(
        found: &'a Found,
        out_dir: Option<&Path>,
        answers: &HashSet<u64>,
        beside: &'a [Entry],
        good: &HashMap<&Path, &Entry>,
    ) -> FileInventory<'a> {
        let mut inventory = FileInventory {
            found,
            out_dir: out_dir.map(|path| found.folders.get(&Volume::Disk, path).real.as_path()),
            roots: HashMap::new(),
            stems: HashSet::new(),
            unentered: HashSet::new(),
            foreign_folders: HashSet::new(),
            foreign_trees: HashSet::new(),
        };
        let listed = &found.walked.listed;
        let entered: HashSet<PathBuf> =
            listed.iter().chain(beside).map(|folder| found.folders.resolved(folder)).collect();
        let good = GoodFolders::new(&found.folders, good);
        for folder in listed {
            let has_possible_inputs = inventory.add_children(folder, answers, &entered);
            inventory.classify(folder, has_possible_inputs, &good);
        }
        for folder in beside {
            inventory.add_children(folder, answers, &entered);
        }
        for file in &found.walked.excluded {
            inventory.stems.extend(stems_of(inventory.place(file)));
        }
        for root in &found.excluded_roots {
            inventory.unentered.insert(folded(&inventory.place(root)));
        }
        inventory
    }

    /// Records everything in a folder that is not an answer. Returns whether any of it could be an
    /// input.
    fn add_children(
        &mut self,
        entry: &Entry,
        answers: &HashSet<u64>,
        entered: &HashSet<PathBuf>,
    ) -> bool {
        let folders = &self.found.folders;
        let place = self.place(entry);
        let folder = folders.get(&entry.volume, &entry.path);
        let resolved = folders.resolved(entry);
        let mut has_possible_inputs = false;
        for child in folders.children(folder) {
            if answers.contains(&folders.identity(&folder.child(child))) {
                continue;
            }
            let stems = stems_of(place.join(&*child.name));
            let is_entered = || entered.contains(&resolved.join(&*child.name));
            if is_archive_name(&child.name) {
                self.unentered.extend(stems.iter().cloned());
            } else if child.kind != FileKind::File && !is_entered() {
                self.unentered.insert(stems[0].clone());
            }
            self.stems.extend(stems);
            let may_be_input = !names::is_hidden(&child.name) && !names::is_answer(&child.name);
            has_possible_inputs |= child.kind != FileKind::Folder && may_be_input;
        }
        has_possible_inputs
    }

    /// Records whether a walked folder is a given directory, and whether it may belong to another
    /// problem.
    fn classify(&mut self, entry: &'a Entry, has_possible_inputs: bool, good: &GoodFolders) {
        let place = self.place(entry);
        let resolved = self.found.folders.resolved(entry);
        let real = &self.found.folders.get(&entry.volume, &entry.path).real;
        let is_good = [&resolved, real].iter().any(|path| good.folded.contains(&folded(path)));
        if has_possible_inputs && !is_good {
            self.foreign_folders.insert(folded(&place));
        }
        if entry.depth == 0 {
            if !good.ancestors.contains(&resolved) {
                self.foreign_trees.insert(folded(&place));
            }
            self.roots.entry(place).or_default().push(entry);
        }
    }

    fn place(&self, entry: &Entry) -> PathBuf {
        let own_root = || self.found.folders.get(&entry.volume, entry.root()).real.as_path();
        self.out_dir.unwrap_or_else(own_root).join(entry.below_root())
    }

    /// Returns the entries that the walk would have found if a file existed at this place.
    pub fn files_at(&self, place: &Path) -> Vec<Entry> {
        // If no pattern can tell them apart, one directory represents all that share its place.
        let max = if self.found.patterns.look_at_paths() { usize::MAX } else { 1 };
        let mut files = Vec::new();
        for (above, depth) in place.ancestors().zip(0..).skip(1) {
            for root in self.roots.get(above).into_iter().flatten().take(max) {
                let path = root.path.join(place.strip_prefix(above).unwrap_or(place));
                files.push(Entry { depth, ..Entry::on(root.volume.clone(), path) });
            }
        }
        files
    }

    /// Whether the walk entered every existing folder on the way to the file.
    pub fn has_looked_for(&self, file: &Entry) -> bool {
        !folded(&self.place(file)).ancestors().skip(1).any(|above| self.unentered.contains(above))
    }

    /// Whether some existing file has the same stem as this one, as `2.in.xz` has for `2.in`.
    pub fn has_same_stem(&self, file: &Entry) -> bool {
        let mut stem = self.place(file);
        // In a name such as `fish.in3`, the extension is what distinguishes one test from another.
        let extension = stem.extension().unwrap_or_default().as_encoded_bytes();
        if !extension.iter().any(u8::is_ascii_digit) {
            stem.set_extension("");
        }
        self.stems.contains(&folded(&stem))
    }

    /// Whether the file's folder may contain another problem's tests.
    pub fn may_be_foreign(&self, file: &Entry) -> bool {
        let place = folded(&self.place(file));
        place.parent().is_some_and(|folder| self.foreign_folders.contains(folder))
            || place.ancestors().any(|above| self.foreign_trees.contains(above))
    }
}

/// Returns the folded stems of a place. For `a.in.xz` they are `a.in.xz`, `a.in` and `a`.
fn stems_of(mut place: PathBuf) -> Vec<PathBuf> {
    let mut stems = vec![folded(&place)];
    while place.extension().is_some() {
        place.set_extension("");
        stems.push(folded(&place));
    }
    stems
}
