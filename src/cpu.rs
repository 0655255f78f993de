//! Which vector instructions to use, decided at run time so that a plain build is fast.

use std::sync::LazyLock;

/// Proof that this processor runs AVX2, BMI1, BMI2 and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[derive(Clone, Copy, Debug)]
pub enum Vectors {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Vectors {
    /// The fastest that this processor has, unless `FISHKING_PORTABLE=1` asks for none.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Vectors> = LazyLock::new(|| {
            let portable = std::env::var_os("FISHKING_PORTABLE").is_some_and(|value| value == "1");
            Vectors::available().last().filter(|_| !portable).unwrap_or(Vectors::Portable)
        });
        *CHOSEN
    }

    /// Every path that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let native = (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Vectors::Avx2(Avx2(())));
        #[cfg(not(target_arch = "x86_64"))]
        let native = None;
        std::iter::once(Vectors::Portable).chain(native)
    }

    pub fn name(self) -> &'static str {
        match self {
            Vectors::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(_) => "AVX2",
        }
    }

    /// Runs plain loops, compiled for these instructions. Only what is inlined into `kernel` gains,
    /// so mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        match self {
            Vectors::Portable => kernel(),
            // SAFETY: an `Avx2` exists only where these features were detected.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(_) => unsafe { with_avx2(kernel) },
        }
    }
}
