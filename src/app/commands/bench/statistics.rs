//! What a set of timed runs says, and how far to trust it.

/// Runs that stray further than this from their median are noisy.
const NOISY_SPREAD: f64 = 0.1;
/// Below this, waking threads and reading the clock are a visible part of a run.
const SHORT_SECONDS: f64 = 0.02;

/// A timing repeats its workload until it lasts about this long, however many cores share it.
const TRUSTED_SECONDS: f64 = 0.2;
const MOST_REPEATS: f64 = 1000.0;

/// How many passes over a workload make one timing, given how long one pass took.
pub fn repeats_for(seconds: f64) -> usize {
    (TRUSTED_SECONDS / seconds).ceil().clamp(1.0, MOST_REPEATS) as usize
}

/// At least one run, each the mean of `repeats` passes, so that any two machines' figures compare.
pub struct Runs {
    /// Sorted.
    seconds: Vec<f64>,
    pub repeats: usize,
}

impl Runs {
    pub fn new(mut seconds: Vec<f64>, repeats: usize) -> Self {
        seconds.sort_by(f64::total_cmp);
        Runs { seconds, repeats }
    }

    pub fn seconds(&self) -> &[f64] {
        &self.seconds
    }

    pub fn median(&self) -> f64 {
        f64::midpoint(
            self.seconds[(self.seconds.len() - 1) / 2],
            self.seconds[self.seconds.len() / 2],
        )
    }

    /// Half the range, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.seconds[self.seconds.len() - 1] - self.seconds[0]) / 2.0 / self.median()
    }

    pub fn is_noisy(&self) -> bool {
        self.spread() > NOISY_SPREAD
    }

    pub fn is_too_short(&self) -> bool {
        self.median() * (self.repeats as f64) < SHORT_SECONDS
    }
}

/// A time on some threads against the time on the fewest that were tried.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub speedup: f64,
    /// The speed-up that the added threads could give at best.
    pub ideal: f64,
}

impl Scaling {
    pub fn efficiency(self) -> f64 {
        self.speedup / self.ideal
    }

    /// The share of the work that would have to be serial for Amdahl's law to give this speed-up
    /// (the Karp–Flatt metric).
    pub fn serial_share(self) -> Option<f64> {
        (self.ideal > 1.0)
            .then(|| ((self.ideal / self.speedup - 1.0) / (self.ideal - 1.0)).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_summed_up_and_doubted() {
        let noisy = Runs::new(vec![4.0, 1.0, 2.5, 1.5], 1);
        assert_eq!(
            (noisy.median(), noisy.spread(), noisy.is_noisy(), noisy.is_too_short()),
            (2.0, 0.75, true, false)
        );
        let short = Runs::new(vec![0.0101, 0.01, 0.0099], 1);
        assert!(!Runs::new(vec![0.003], repeats_for(0.003)).is_too_short());
        assert_eq!([0.0, 0.003, 5.0].map(repeats_for), [1000, 67, 1]);
        assert_eq!((short.median(), short.is_noisy(), short.is_too_short()), (0.01, false, true));
    }

    #[test]
    fn the_serial_share_inverts_amdahls_law() {
        let scaling = Scaling { speedup: 16.0 / (4.0 + 12.0 / 4.0), ideal: 4.0 };
        assert!((scaling.serial_share().unwrap() - 0.25).abs() < 1e-12);
        assert_eq!(Scaling { speedup: 2.0, ideal: 4.0 }.efficiency(), 0.5);
        assert_eq!(Scaling { speedup: 1.0, ideal: 1.0 }.serial_share(), None);
    }
}
