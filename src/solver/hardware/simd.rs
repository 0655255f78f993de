//! Chooses the vector instructions at run time, so that a default build is fast.
//!
//! Every kernel is written once, as a function that is generic over `fearless_simd::Simd`.
//! `with_simd!` compiles it for each instruction set, and calls the version that was chosen.

use std::sync::LazyLock;

use fearless_simd::{Fallback, Level};

/// An instruction set. Each variant holds a token, which exists only if the processor supports it.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Portable(Fallback),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl InstructionSet {
    /// Returns the set that `FISHKING_VECTORS` names if the processor has it, and otherwise the
    /// fastest.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| {
            let asked = std::env::var_os("FISHKING_VECTORS").unwrap_or_default();
            let available = InstructionSet::available();
            let named = available.iter().find(|set| asked.eq_ignore_ascii_case(set.name()));
            *named.unwrap_or(&available[available.len() - 1])
        });
        *CHOSEN
    }

    /// Returns every set that this processor can run, slowest first.
    pub fn available() -> Vec<Self> {
        let level = Level::new();
        let sets = [
            Some(InstructionSet::Portable(Fallback::new())),
            #[cfg(target_arch = "x86_64")]
            level.as_sse4_2().map(InstructionSet::Sse4),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(InstructionSet::Avx512),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(InstructionSet::Neon),
        ];
        sets.into_iter().flatten().collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            InstructionSet::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Sse4(_) => "sse4",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => "neon",
        }
    }
}

/// Whether vectors are only emulated, so that a plain loop is faster. This is known at compile
/// time.
#[inline(always)]
pub fn is_portable<S: fearless_simd::Simd>(_: S) -> bool {
    std::any::TypeId::of::<S>() == std::any::TypeId::of::<Fallback>()
}

/// `with_simd!(set, simd => kernel(simd, …))` runs the expression with those instructions enabled.
///
/// Only code that is inlined into the expression gains them. That is why kernels, and everything
/// that they call, are marked `#[inline(always)]`. Plain loops gain too: the compiler vectorises
/// them.
macro_rules! with_simd {
    ($set:expr, $simd:pat => $body:expr) => {{
        use $crate::solver::hardware::simd::InstructionSet as Set;
        match $set {
            Set::Portable(token) => with_simd!(@run token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Set::Sse4(token) => with_simd!(@run token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(token) => with_simd!(@run token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(token) => with_simd!(@run token, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            Set::Neon(token) => with_simd!(@run token, $simd, $body),
        }
    }};
    (@run $token:ident, $simd:pat, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $body
            },
        )
    };
}

pub(crate) use with_simd;

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The property tests loop over `available`, and this test reports what that covers. It writes
    /// to stderr directly, because the harness hides what a passing test prints.
    #[test]
    fn the_run_says_which_instruction_sets_it_covers() {
        let covered: Vec<_> = InstructionSet::available().iter().map(|set| set.name()).collect();
        let mut missed = vec!["sse4", "avx2", "avx512", "neon"];
        missed.retain(|name| !covered.contains(name));
        let yes = covered.join(", ");
        let no = missed.join(", ");
        let report = format!("\ninstruction sets covered: {yes}; not on this processor: {no}\n");
        std::io::stderr().write_all(report.as_bytes()).unwrap();
        #[cfg(target_arch = "x86_64")]
        assert_eq!(covered.contains(&"sse4"), is_x86_feature_detected!("sse4.2"));
        assert_eq!(covered.contains(&"neon"), cfg!(target_arch = "aarch64"));
    }
}
