//! The workloads to time: a user's files, or the standard ones by which machines can be compared.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::console::report::{CommandError, Result};
use crate::files::find::Selection;
use crate::generate::{Ranges, Recipe, Shape};
use crate::solver::case::limits::{SOLVER, STATEMENT, Span};

/// A named set of files to time.
pub struct Workload {
    pub name: String,
    pub selection: Selection,
}

impl Workload {
    pub fn given(selection: Selection) -> Self {
        let name = match selection.paths.as_slice() {
            [only] => only.to_string_lossy().into_owned(),
            several => format!("{} paths", several.len()),
        };
        Workload { name, selection }
    }
}

/// A standard workload. Any change to its contents must raise the version in its name.
pub struct Standard {
    pub name: String,
    pub files: usize,
    /// The total number of sharks in its files.
    pub sharks: u64,
    ranges: Ranges,
}

const SEED: u64 = 1;
const BATCH_FILES: usize = 1000;
pub const MAX_SCALE: u16 = 1000;

impl Standard {
    /// Returns the two scored workloads: many full boards of the statement's size, and one large
    /// board. `scale` multiplies the files of the first and the sharks of the second, up to the
    /// solver's limits.
    pub fn scored(scale: usize) -> [Standard; 2] {
        let side = ((1500.0 * (scale as f64).sqrt()) as u32).min(SOLVER.rows.high);
        let batch = Standard::new("batch-v1", scale, BATCH_FILES * scale, STATEMENT.rows.high);
        [Standard { ranges: Ranges::default(), ..batch }, Standard::new("large-v1", scale, 1, side)]
    }

    /// Returns the scored workloads and a third one. It has 128 boards, each too large for a core's
    /// private caches.
    pub fn all(scale: usize) -> [Standard; 3] {
        let [batch, large] = Standard::scored(scale);
        [batch, Standard::new("medium-v1", scale, 128 * scale, 300), large]
    }

    fn new(name: &str, scale: usize, files: usize, side: u32) -> Standard {
        let name = if scale == 1 { name.to_owned() } else { format!("{name}-x{scale}") };
        let sides = Some(Span::only(side));
        let speed = Some(Span::new(0, 1_000_000));
        let ranges = Ranges { rows: sides, cols: sides, sharks: None, speed };
        Standard { name, files, sharks: files as u64 * u64::from(side).pow(2), ranges }
    }

    /// Returns a slight overestimate of the size of its files.
    pub fn max_bytes(&self) -> u64 {
        let bytes_per_line = if self.ranges.speed.is_some() { 28 } else { 18 };
        self.sharks * bytes_per_line
    }

    /// Returns the scale at which the first workload has this many files.
    pub fn scale_of(files: usize) -> Option<usize> {
        Some(files / BATCH_FILES).filter(|scale| (1..=MAX_SCALE.into()).contains(scale))
    }

    pub fn write(&self, scratch: &Path, on_file: impl Fn() + Sync) -> Result<Workload> {
        let folder = scratch.join(&self.name);
        let recipe = Recipe::new(Shape::Full, self.ranges)?;
        fs::create_dir(&folder).map_err(|cause| CommandError::writing(&folder, &cause))?;
        (1..=self.files as u64).into_par_iter().try_for_each(|number| -> Result<()> {
            let path = folder.join(format!("{number}.in"));
            fs::write(&path, recipe.case(SEED, number)?.to_bytes())
                .map_err(|cause| CommandError::writing(&path, &cause))?;
            on_file();
            Ok(())
        })?;
        Ok(Workload { name: self.name.clone(), selection: Selection::of(vec![folder]) })
    }
}
