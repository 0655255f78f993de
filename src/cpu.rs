//! Which vector instructions to use, decided at run time so that a plain build is fast.

use std::sync::LazyLock;

/// Proof that this processor runs AVX2, BMI1, BMI2 and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

/// Proof that it also runs AVX-512 with the byte and word extensions (F, BW, VL, VBMI, VBMI2).
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

#[derive(Clone, Copy, Debug)]
pub enum Vectors {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Vectors {
    /// The fastest that this processor has, or the one that `FISHKING_VECTORS` names if it has that.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Vectors> = LazyLock::new(|| {
            let asked = std::env::var_os("FISHKING_VECTORS").unwrap_or_default();
            let named =
                Vectors::available().find(|vectors| asked.eq_ignore_ascii_case(vectors.name()));
            named.or(Vectors::available().last()).unwrap_or(Vectors::Portable)
        });
        *CHOSEN
    }

    /// Every path that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        #[cfg(target_arch = "x86_64")]
        let native = {
            use is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = avx2
                && has!("avx512f")
                && has!("avx512bw")
                && has!("avx512vl")
                && has!("avx512vbmi")
                && has!("avx512vbmi2");
            [avx2.then_some(Vectors::Avx2(Avx2(()))), avx512.then_some(Vectors::Avx512(Avx512(())))]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let native = [None];
        std::iter::once(Vectors::Portable).chain(native.into_iter().flatten())
    }

    pub fn name(self) -> &'static str {
        match self {
            Vectors::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512(_) => "avx512",
        }
    }

    /// Runs plain loops, compiled for these instructions. Only what is inlined into `kernel` gains,
    /// so mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self {
            Vectors::Portable => kernel(),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2(proof) => proof.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512(proof) => proof.run(kernel),
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: an `Avx2` exists only where these features were detected.
        unsafe { with_avx2(kernel) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
        fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: an `Avx512` exists only where these features were detected.
        unsafe { with_avx512(kernel) }
    }
}
