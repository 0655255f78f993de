//! The flags that choose how each input is read and solved.

use clap::Args;

use super::solving::Solver;
use crate::console::flags::{RARE, one_of};
use crate::solver::engine::Engine;

/// The flags that choose the engine, and whether files are mapped.
#[derive(Args, Default)]
pub struct EngineFlags {
    /// How to solve each case; all engines give the same answer
    #[arg(long, value_name = "NAME", default_value = "auto")]
    #[arg(help_heading = RARE, hide_short_help = true)]
    #[arg(value_parser = one_of(&Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    mapping: MappingFlags,
}

impl EngineFlags {
    pub fn solver(&self) -> Solver {
        Solver { engine: self.engine, ..self.mapping.solver() }
    }
}

/// The flag that turns off memory mapping.
#[derive(Args, Default)]
pub struct MappingFlags {
    /// Read every file rather than memory-map the large ones
    #[arg(long, help_heading = RARE, hide_short_help = true)]
    no_mmap: bool,
}

impl MappingFlags {
    pub fn solver(&self) -> Solver {
        Solver { may_map: !self.no_mmap, ..Solver::default() }
    }
}
