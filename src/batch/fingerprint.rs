//! Recognises identical cases without keeping them in memory.

use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3Default;

use crate::solver::case::Case;

/// A 128-bit hash of a case's numbers in order. It does not depend on the form of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub fn of(case: &Case) -> Self {
        let sharks = case.arrays();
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

/// Checks whether many cases, added from any threads, are all identical. It costs nothing once two
/// have differed.
#[derive(Default)]
pub struct IdentityCheck {
    first: OnceLock<Fingerprint>,
    other: OnceLock<Fingerprint>,
}

impl IdentityCheck {
    pub fn add(&self, case: &Case) {
        if self.other.get().is_none() {
            let fingerprint = Fingerprint::of(case);
            if *self.first.get_or_init(|| fingerprint) != fingerprint {
                let _ = self.other.set(fingerprint);
            }
        }
    }

    pub fn are_all_identical(&self) -> bool {
        self.first.get().is_some() && self.other.get().is_none()
    }
}
