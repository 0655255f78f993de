//! Tells cases apart without keeping them.

use xxhash_rust::xxh3::Xxh3Default;

use crate::case::Case;

/// A 128-bit hash of a case's numbers, in their order, whatever form its text had.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub fn of(case: &Case) -> Self {
        let sharks = case.store();
        let mut hasher = Xxh3Default::new();
        hasher.update(bytemuck::cast_slice(&[case.rows(), case.cols()]));
        hasher.update(bytemuck::cast_slice(sharks.row));
        hasher.update(bytemuck::cast_slice(sharks.col));
        hasher.update(bytemuck::cast_slice(sharks.speed));
        hasher.update(sharks.direction);
        hasher.update(bytemuck::cast_slice(sharks.size));
        Fingerprint(hasher.digest128().to_le_bytes())
    }
}
