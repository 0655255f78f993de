//! What exists, under whatever spelling. Each folder is listed once, when it is first asked about,
//! and all threads then look names up in that listing.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use elsa::sync::FrozenMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::words::{self, Relation, Side};
use crate::files::Entry;
use crate::files::disk::{FileKind, join, openable};
use crate::files::listing::{self, Child};
use crate::files::volume::Volume;

#[derive(Default)]
pub struct Folders {
    known: FrozenMap<OsString, Box<Folder>>,
    has_failed: AtomicBool,
}

/// A folder, which need not exist.
pub struct Folder {
    pub volume: Volume,
    pub path: PathBuf,
    /// Its path without links.
    pub real: PathBuf,
    /// Known even for `.` and `..`, whose paths do not show it.
    pub name: OsString,
    /// Whether its path is a link that stands for the real folder, with that one's name and parent.
    is_alias: bool,
    listing: OnceLock<io::Result<Vec<Child>>>,
    index: OnceLock<Index>,
    /// What `partners` found, by `Side`.
    pub counterparts: [OnceLock<Vec<PathBuf>>; 2],
}

pub struct Index {
    /// The same for every path to the folder.
    id: u64,
    /// Each child's `words::key` and its place in the listing, sorted.
    by_key: Vec<(u32, u32)>,
    ignores_case: bool,
    pub has_ans_files: bool,
}

/// A name in a folder.
#[derive(Clone)]
pub struct Located<'a> {
    pub folder: &'a Folder,
    pub name: Cow<'a, OsStr>,
    /// `None` if it is not known to exist.
    pub kind: Option<FileKind>,
}

impl Folders {
    pub fn get(&self, volume: &Volume, path: &Path) -> &Folder {
        self.known.get(path.as_os_str()).unwrap_or_else(|| self.insert(volume, path, false))
    }

    /// Makes each link on the way to a folder on disk stand for the folder that it leads to. This
    /// must come before any other question about those folders.
    pub fn resolve_links(&self, path: &Path) {
        if self.known.get(path.as_os_str()).is_none() {
            path.parent().inspect(|parent| self.resolve_links(parent));
            self.insert(&Volume::Disk, path, path.is_symlink());
        }
    }

    fn insert(&self, volume: &Volume, path: &Path, is_alias: bool) -> &Folder {
        let real = self.real_path(volume, path);
        let spelled_name = path.file_name().filter(|_| !is_alias);
        let name = spelled_name.or(real.file_name()).unwrap_or_default().to_owned();
        let volume = match volume {
            Volume::Archive(archive) if !path.starts_with(&archive.path) => Volume::Disk,
            same => same.clone(),
        };
        let folder = Folder {
            volume,
            path: path.to_owned(),
            real,
            name,
            is_alias,
            listing: OnceLock::new(),
            index: OnceLock::new(),
            counterparts: Default::default(),
        };
        self.known.insert(path.into(), Box::new(folder))
    }

    /// The folder at `rest` below `top`, spelled with no `/` at its end.
    pub fn at(&self, volume: &Volume, top: &Path, rest: &Path) -> &Folder {
        self.get(volume, &PathBuf::from_iter([top.as_os_str()].into_iter().chain(rest)))
    }

    /// Each is worked out from its parent's, since asking the system about every ancestor of every
    /// folder is cubic in the depth.
    fn real_path(&self, volume: &Volume, path: &Path) -> PathBuf {
        let resolved = || openable(path).canonicalize();
        match (path.parent(), path.components().next_back()) {
            (Some(parent), Some(Component::Normal(name))) => {
                // With a slash at its end, the path of a link would name the link's target.
                let target = if parent.join(name).is_symlink() { resolved().ok() } else { None };
                target.unwrap_or_else(|| self.get(volume, parent).real.join(name))
            }
            (Some(parent), Some(Component::ParentDir)) => {
                resolved().unwrap_or_else(|_| self.get(volume, parent).real.with_file_name(""))
            }
            _ => resolved().unwrap_or_else(|_| path.to_owned()),
        }
    }

    pub fn above(&self, folder: &Folder) -> &Folder {
        let shows_parent = folder.path.file_name().is_some() && !folder.is_alias;
        match folder.path.parent().filter(|_| shows_parent) {
            Some(parent) => self.get(&folder.volume, parent),
            None => self.get(&folder.volume, &folder.path.join("..")),
        }
    }

    pub fn locate<'a>(&'a self, entry: &'a Entry) -> Located<'a> {
        self.locate_next(entry, &mut None)
    }

    /// As `locate`. Entries come folder by folder, so remembering the `last` spares most look-ups.
    pub fn locate_next<'a>(
        &'a self,
        entry: &'a Entry,
        last: &mut Option<&'a Folder>,
    ) -> Located<'a> {
        let is_same = |folder: &&Folder| folder.path.as_os_str() == entry.folder().as_os_str();
        let folder =
            last.filter(is_same).unwrap_or_else(|| self.get(&entry.volume, entry.folder()));
        *last = Some(folder);
        Located { folder, name: entry.name().into(), kind: None }
    }

    /// The children of a folder, in no order.
    pub fn list<'a>(&self, folder: &'a Folder) -> &'a io::Result<Vec<Child>> {
        folder.listing.get_or_init(|| {
            let mut children = Vec::new();
            let add = |name: &OsStr, kind| children.push(Child { name: name.into(), kind });
            let listed = folder.volume.list(&folder.path, add);
            let absent = [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory];
            if listed.as_ref().is_err_and(|cause| !absent.contains(&cause.kind())) {
                self.has_failed.store(true, Relaxed);
            }
            children.shrink_to_fit();
            listed.map(|()| children)
        })
    }

    /// As `list`, with the pool's help. A thread that waits for help takes on other work, which may
    /// ask for this very listing, so that must happen before the listing is claimed.
    pub fn list_with_pool<'a>(&self, folder: &'a Folder) -> &'a io::Result<Vec<Child>> {
        if matches!(folder.volume, Volume::Disk)
            && folder.listing.get().is_none()
            && let Some(children) = listing::list_in_parts(openable(&folder.path))
        {
            return folder.listing.get_or_init(|| Ok(children));
        }
        self.list(folder)
    }

    /// Whether a folder that exists could not be listed, so that some inputs may be unknown.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub fn children<'a>(&self, folder: &'a Folder) -> &'a [Child] {
        self.list(folder).as_deref().unwrap_or_default()
    }

    pub fn index<'a>(&self, folder: &'a Folder) -> &'a Index {
        folder.index.get_or_init(|| {
            let children = self.children(folder);
            let is_ans_file = |child: &Child| {
                let extension = Path::new(&child.name).extension().unwrap_or_default();
                child.kind != FileKind::Folder && extension.eq_ignore_ascii_case("ans")
            };
            let mut by_key =
                Vec::from_iter(children.iter().map(|child| words::key(&child.name)).zip(0..));
            by_key.sort_unstable();
            Index {
                id: xxh3_64_with_seed(folder.real.as_os_str().as_encoded_bytes(), 0),
                by_key,
                ignores_case: matches!(folder.volume, Volume::Disk) && self.probe_case(folder),
                has_ans_files: children.iter().any(is_ans_file),
            }
        })
    }

    /// Whether the file system ignores case. It asks for a name that is there in the other letter
    /// case, or asks the folder above if there is no such name.
    fn probe_case(&self, folder: &Folder) -> bool {
        let children = self.children(folder);
        for Child { name, .. } in children {
            let spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
            if let Some(flipped) = spellings.into_iter().find(|flipped| **flipped != **name) {
                let is_listed = children.iter().any(|other| *other.name == *flipped);
                return !is_listed && folder.path.join(flipped).symlink_metadata().is_ok();
            }
        }
        folder
            .path
            .parent()
            .is_some_and(|parent| self.index(self.get(&Volume::Disk, parent)).ignores_case)
    }

    /// The same for every spelling of a file's path, short of a link in its last component.
    pub fn identity(&self, file: &Located) -> u64 {
        let index = self.index(file.folder);
        let lower = index.ignores_case.then(|| file.name.to_ascii_lowercase());
        xxh3_64_with_seed(lower.as_deref().unwrap_or(&file.name).as_encoded_bytes(), index.id)
    }

    pub fn identity_of(&self, entry: &Entry) -> u64 {
        self.identity(&self.locate(entry))
    }

    /// The real path of the entry's given directory, joined with the entry's path below that.
    pub fn resolved(&self, entry: &Entry) -> PathBuf {
        self.get(&entry.volume, entry.root()).real.join(entry.below_root())
    }

    /// What exists in `folder` with a name that is related to `name`, which is on this `side`.
    pub fn related<'a>(
        &self,
        folder: &'a Folder,
        name: &OsStr,
        side: Side,
    ) -> impl Iterator<Item = (Located<'a>, Relation)> {
        let index = self.index(folder);
        let key = words::key(name);
        let rest = &index.by_key[index.by_key.partition_point(|other| other.0 < key)..];
        let children = self.children(folder);
        rest.iter().take_while(move |other| other.0 == key).filter_map(move |&(_, place)| {
            let child = &children[place as usize];
            let relation = words::relation(name, side, &child.name, index.ignores_case)?;
            Some((folder.child(child), relation))
        })
    }

    /// Every spelling of `name` that exists in `folder`.
    pub fn spellings<'a>(
        &self,
        folder: &'a Folder,
        name: &OsStr,
    ) -> impl Iterator<Item = Located<'a>> {
        let related = self.related(folder, name, Side::Input);
        related.filter_map(|(file, relation)| (relation == Relation::Same).then_some(file))
    }

    /// The folder `name` as it is spelled in `folder`, or as it is given if it is not there.
    pub fn below(&self, folder: &Folder, name: &OsStr) -> &Folder {
        let spellings = self.spellings(folder, name).map(|file| file.name);
        let closest = spellings.min_by_key(|spelling| (**spelling != *name, spelling.clone()));
        self.get(&folder.volume, &join(&folder.path, closest.as_deref().unwrap_or(name)))
    }
}

impl Folder {
    pub fn child<'a>(&'a self, child: &'a Child) -> Located<'a> {
        Located { folder: self, name: Cow::Borrowed(&child.name), kind: Some(child.kind) }
    }
}

impl Located<'_> {
    pub fn path(&self) -> PathBuf {
        join(&self.folder.path, &self.name)
    }

    pub fn entry(&self) -> Entry {
        let is_regular = self.kind == Some(FileKind::File);
        Entry { is_regular, ..Entry::on(self.folder.volume.clone(), self.path()) }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Some(FileKind::Folder)
            || self.kind == Some(FileKind::Link) && self.path().is_dir()
    }
}
