//! What exists, under whatever spelling: each folder is listed once, and names are looked up in
//! that.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::names::{self, FolderRole};
use super::words::{self, Relation, Side};
use crate::app::files::Entry;
use crate::app::files::disk::{FileKind, join, openable};
use crate::app::files::volume::Volume;

#[derive(Default)]
pub struct Folders {
    listings: HashMap<OsString, Rc<Listing>>,
    real_paths: HashMap<OsString, Rc<Path>>,
    ids: HashMap<Rc<Path>, u32>,
    counterparts: HashMap<(OsString, Side), Rc<[PathBuf]>>,
}

pub struct Listing {
    /// The same for every path to the folder.
    id: u32,
    pub role: FolderRole,
    pub has_ans_files: bool,
    ignores_case: bool,
    /// Sorted by `words::key`.
    names: Vec<(u64, Box<OsStr>)>,
}

/// The same for every spelling of a file's path, short of a link in its last component.
pub type Identity = (u32, Box<OsStr>);

impl Listing {
    fn related(&self, name: &OsStr, side: Side) -> impl Iterator<Item = (&OsStr, Relation)> {
        let key = words::key(name);
        let first = self.names.partition_point(|(other, _)| *other < key);
        let candidates = self.names[first..].iter().take_while(move |(other, _)| *other == key);
        candidates.filter_map(move |(_, other)| {
            Some((&**other, words::relation(name, side, other, self.ignores_case)?))
        })
    }

    /// How `name` is spelled here, if it is here. The spelling asked for comes before any other.
    pub fn spelling(&self, name: &OsStr) -> Option<&OsStr> {
        let same =
            self.related(name, Side::Input).filter(|&(_, relation)| relation == Relation::Same);
        same.map(|(other, _)| other).min_by_key(|&other| other != name)
    }
}

impl Folders {
    /// A folder that cannot be listed is empty.
    pub fn listing(&mut self, volume: &Volume, folder: &Path) -> Rc<Listing> {
        if let Some(listing) = self.listings.get(folder.as_os_str()) {
            return listing.clone();
        }
        let mut names = Vec::new();
        let mut has_ans_files = false;
        let _ = volume.list(folder, |name, kind| {
            names.push((words::key(name), Box::from(name)));
            has_ans_files |=
                kind != FileKind::Folder && Path::new(name).extension() == Some("ans".as_ref());
        });
        names.sort_unstable();
        names.shrink_to_fit();
        let real = self.real_path(folder);
        let next_id = self.ids.len() as u32;
        let id = *self.ids.entry(real).or_insert(next_id);
        let mut listing =
            Listing { id, role: FolderRole::at(folder), has_ans_files, ignores_case: false, names };
        if let Volume::Disk = volume {
            listing.ignores_case = self.ignores_case(folder, &listing);
        }
        let listing = Rc::new(listing);
        self.listings.insert(folder.into(), listing.clone());
        listing
    }

    /// Asks for a name that is there in the other letter case. With none to ask for, it asks above.
    fn ignores_case(&mut self, folder: &Path, listing: &Listing) -> bool {
        for (_, name) in &listing.names {
            let flipped = [name.to_ascii_uppercase(), name.to_ascii_lowercase()]
                .into_iter()
                .find(|flipped| **flipped != **name);
            if let Some(flipped) = flipped {
                let is_listed = listing.names.iter().any(|(_, other)| **other == *flipped);
                return !is_listed && folder.join(flipped).symlink_metadata().is_ok();
            }
        }
        folder.parent().is_some_and(|parent| self.listing(&Volume::Disk, parent).ignores_case)
    }

    /// A folder's path without links. Only its start need exist. Each is worked out from its
    /// parent's, since asking the system about every ancestor of every folder is cubic in the
    /// depth.
    pub fn real_path(&mut self, folder: &Path) -> Rc<Path> {
        if let Some(real) = self.real_paths.get(folder.as_os_str()) {
            return real.clone();
        }
        let resolved = || openable(folder).canonicalize();
        let real = match (folder.parent(), folder.components().next_back()) {
            (Some(parent), Some(Component::Normal(name))) => {
                let target = if folder.is_symlink() { resolved().ok() } else { None };
                target.unwrap_or_else(|| self.real_path(parent).join(name))
            }
            (Some(parent), Some(Component::ParentDir)) => {
                resolved().unwrap_or_else(|_| self.real_path(parent).with_file_name(""))
            }
            _ => resolved().unwrap_or_else(|_| folder.to_owned()),
        };
        let real: Rc<Path> = real.into();
        self.real_paths.insert(folder.into(), real.clone());
        real
    }

    pub fn identity(&mut self, entry: &Entry) -> Identity {
        let listing = self.listing(&entry.volume, entry.folder());
        let name = if listing.ignores_case {
            entry.name().to_ascii_lowercase()
        } else {
            entry.name().into()
        };
        (listing.id, name.into())
    }

    /// The files that exist and pair with `file`, which is on this `side`. Only the last `depth`
    /// components of its path may differ.
    pub fn partners(&mut self, file: &Entry, side: Side, depth: usize) -> Vec<Entry> {
        let mut paths = self.counterparts_of(&file.volume, &file.path, side, depth);
        paths.retain(|path| !path.is_dir());
        if side == Side::Input {
            paths.retain(|path| !names::has_input_extension(path.file_name().unwrap_or_default()));
        }
        paths.into_iter().map(|path| Entry::on(file.volume.clone(), path)).collect()
    }

    /// A path's counterparts are found in its own folder, and in each counterpart of that folder.
    fn counterparts_of(
        &mut self,
        volume: &Volume,
        path: &Path,
        side: Side,
        depth: usize,
    ) -> Vec<PathBuf> {
        let is_archive_root = matches!(volume, Volume::Archive(archive) if archive.path == path);
        if depth == 0 || is_archive_root {
            return Vec::new();
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            // `.` and `..` do not show their names.
            let real = self.real_path(path);
            let by_name = real.file_name().map(|name| path.join("..").join(name));
            return by_name.map_or(Vec::new(), |path| self.counterparts_of(volume, &path, side, 1));
        };
        let mut found = Vec::new();
        if words::has_word(name, side) {
            for (other, relation) in self.listing(volume, folder).related(name, side) {
                if relation == Relation::Counterpart {
                    found.push(join(folder, other));
                }
            }
        }
        for folder in self.counterpart_folders(volume, folder, side, depth - 1).iter() {
            found.extend(
                self.listing(volume, folder)
                    .related(name, side)
                    .map(|(other, _)| join(folder, other)),
            );
        }
        found
    }

    fn counterpart_folders(
        &mut self,
        volume: &Volume,
        folder: &Path,
        side: Side,
        depth: usize,
    ) -> Rc<[PathBuf]> {
        let key = (folder.as_os_str().to_owned(), side);
        if depth == 0 {
            return Rc::new([]);
        }
        if let Some(known) = self.counterparts.get(&key) {
            return known.clone();
        }
        let found: Rc<[PathBuf]> = self.counterparts_of(volume, folder, side, depth).into();
        self.counterparts.insert(key, found.clone());
        found
    }
}
