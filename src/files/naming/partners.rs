//! Files that pair by words: their paths differ only where one says `input`, or the like, and the
//! other `output`. Two names that differ so are *counterparts*.
//!
//! ```text
//! data/input/case1_in.txt      the search goes up:   data     has no word, so it stays
//! data/output/case1_out.txt                          input    has the counterpart output
//!                              and then looks in data/input and data/output for the name
//! ```

use std::ffi::OsStr;
use std::path::PathBuf;

use super::folders::{Folder, Folders, Located};
use super::names;
use super::words::{self, Relation, Side};
use crate::files::volume::Volume;

impl Folders {
    /// The files that exist and whose paths differ from `file`'s only by words of the other side.
    pub fn partners<'a>(&'a self, file: &Located<'a>, side: Side) -> Vec<Located<'a>> {
        let others = self.counterpart_folders(file.folder, side);
        let mut partners = self.counterparts(file.folder, others, &file.name, side);
        let is_input = |partner: &Located| names::has_input_extension(&partner.name);
        partners
            .retain(|partner| !(partner.is_folder() || side == Side::Input && is_input(partner)));
        partners.sort_by(|a, b| (&a.folder.path, &a.name).cmp(&(&b.folder.path, &b.name)));
        partners
    }

    /// A folder's are the counterparts of its name in the folder above, which are found once.
    pub fn counterpart_folders<'a>(&'a self, folder: &'a Folder, side: Side) -> &'a [PathBuf] {
        folder.counterparts[side as usize].get_or_init(|| {
            let is_zip = matches!(&folder.volume, Volume::Archive(zip) if zip.path == folder.path);
            if is_zip || folder.real.parent().is_none() || folder.real.is_relative() {
                return Vec::new();
            }
            let above = self.above(folder);
            let others = self.counterpart_folders(above, side);
            let found = self.counterparts(above, others, &folder.name, side);
            found.iter().map(Located::path).collect()
        })
    }

    /// In the `others` the path differs already, so there the name may also be the same.
    fn counterparts<'a>(
        &'a self,
        folder: &'a Folder,
        others: &[PathBuf],
        name: &OsStr,
        side: Side,
    ) -> Vec<Located<'a>> {
        let mut found = Vec::new();
        if words::has_word(name, side) {
            found.extend(self.related(folder, name, side));
            found.retain(|(_, relation)| *relation == Relation::Counterpart);
        }
        for path in others {
            found.extend(self.related(self.get(&folder.volume, path), name, side));
        }
        found.into_iter().map(|(file, _)| file).collect()
    }
}
