//! A cache of which files exist, under any spelling. Each folder is listed once, on first use, and
//! all threads then look up names in that listing.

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

/// All the folders that have been looked at in this run.
#[derive(Default)]
pub struct Folders {
    known: FrozenMap<OsString, Box<Folder>>,
    has_failed: AtomicBool,
}

/// A folder, which need not exist.
pub struct Folder {
    pub volume: Volume,
    pub path: PathBuf,
    /// The folder's path with its links resolved.
    pub real: PathBuf,
    /// The folder's name. It is known even for `.` and `..`, whose paths do not show it.
    pub name: OsString,
    /// Whether the path is a link that is treated as the real folder, with that folder's name and
    /// parent.
    is_alias: bool,
    listing: OnceLock<io::Result<Vec<Child>>>,
    index: OnceLock<Index>,
    /// The cached result of `partners`, for each `Side`.
    pub counterparts: [OnceLock<Vec<PathBuf>>; 2],
}

/// An index for looking up names in a folder's listing.
pub struct Index {
    /// This id is the same for every path to the folder.
    id: u64,
    /// Each child's `words::key` and its position in the listing, sorted.
    by_key: Vec<(u32, u32)>,
    ignores_case: bool,
    pub has_ans_files: bool,
}

/// A name in a particular folder.
#[derive(Clone)]
pub struct Located<'a> {
    pub folder: &'a Folder,
    pub name: Cow<'a, OsStr>,
    /// This is `None` if the file is not known to exist.
    pub kind: Option<FileKind>,
}

impl Folders {
    pub fn get(&self, volume: &Volume, path: &Path) -> &Folder {
        self.known.get(path.as_os_str()).unwrap_or_else(|| self.insert(volume, path, false))
    }

    /// Makes each link on the path to a folder on disk an alias of its target. This must be called
    /// before any other use of those folders.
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

    /// Returns the folder at `rest` below `top`, spelled without a trailing `/`.
    pub fn at(&self, volume: &Volume, top: &Path, rest: &Path) -> &Folder {
        self.get(volume, &PathBuf::from_iter([top.as_os_str()].into_iter().chain(rest)))
    }

    /// Computes a real path from that of its parent. Asking the system about every ancestor of
    /// every folder would be cubic in the depth.
    fn real_path(&self, volume: &Volume, path: &Path) -> PathBuf {
        let resolved = || openable(path).canonicalize();
        match (path.parent(), path.components().next_back()) {
            (Some(parent), Some(Component::Normal(name))) => {
                // With a trailing slash, the path of a link would name the link's target.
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

    /// Like `locate`. Entries arrive folder by folder, so remembering the `last` folder avoids most
    /// look-ups.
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

    /// Returns the children of a folder, in no particular order.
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

    /// Like `list`, but may use the whole pool. A thread that waits for the pool runs other jobs,
    /// which may ask for this same listing. So the parallel work must finish before the listing's
    /// `OnceLock` is entered.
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

    /// Finds out whether the file system ignores case, by looking up an existing name in the other
    /// letter case. If there is no suitable name, it asks the parent folder.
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

    /// Returns a value that is the same for every spelling of a file's path. A link in the last
    /// component is not followed.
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

    /// Returns the files in `folder` whose names are related to `name`, which belongs to this
    /// `side`.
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

    /// Returns every spelling of `name` that exists in `folder`.
    pub fn spellings<'a>(
        &self,
        folder: &'a Folder,
        name: &OsStr,
    ) -> impl Iterator<Item = Located<'a>> {
        let related = self.related(folder, name, Side::Input);
        related.filter_map(|(file, relation)| (relation == Relation::Same).then_some(file))
    }

    /// Returns the subfolder `name` as it is spelled in `folder`, or as given if it does not exist.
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
