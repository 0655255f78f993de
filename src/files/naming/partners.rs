//! Finds files that pair by words: their paths differ only where one says `input`, or similar, and
//! the other says `output`. Two names that differ in this way are *counterparts*.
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
    /// Returns the existing files whose paths differ from that of `file` only by words of the other
    /// side.
    pub fn partners<'a>(&'a self, file: &Located<'a>, side: Side) -> Vec<Located<'a>> {
        let others = self.counterpart_folders(file.folder, side);
        let mut partners = self.counterparts(file.folder, others, &file.name, side);
        let is_input = |partner: &Located| names::has_input_extension(&partner.name);
        partners
            .retain(|partner| !(partner.is_folder() || side == Side::Input && is_input(partner)));
        partners.sort_by(|a, b| (&a.folder.path, &a.name).cmp(&(&b.folder.path, &b.name)));
        partners
    }

    /// Returns a folder's counterparts, which are looked up once, by its name in its parent.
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

    /// Returns the counterparts of a name. In the `others` folders the path already differs, so
    /// there the name may also be the same.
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
