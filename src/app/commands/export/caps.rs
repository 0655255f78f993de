//! What Hydro accepts as it is first set up.

use std::time::Duration;

use super::packing::Packing;
use crate::app::report::{Concern, Notice, Remedy, Sink};

const MOST_TESTS: f64 = 100.0;
const MOST_SUMMED_SECONDS: f64 = 60.0;
const MOST_FILES: f64 = 99.0;
/// What it multiplies the time limit by for these languages, before it applies its cap on the sum.
const SLOW_RATE: f64 = 2.0;
pub const SLOW_LANGUAGES: [&str; 3] = ["java", "kt", "kt.jvm"];

/// Warns of each cap that the tests pass. Where only the slow languages would pass one, it returns
/// the greatest rate for them that does not.
pub fn fit(packing: &mut Packing, time_limit: Duration, sink: &dyn Sink) -> Option<f64> {
    let past = |amount: f64, cap: f64, what: &str| {
        let message = format!(
            "by default hydro takes at most {cap} {what}, and this archive has {amount:.0}"
        );
        (amount > cap).then(|| Notice::new(Concern::JudgeLimit, message))
    };
    let tests = packing.secret_count as f64;
    let summed_seconds = tests * time_limit.as_secs_f64();
    let too_long = past(summed_seconds, MOST_SUMMED_SECONDS, "seconds of summed time limits");
    let notices = [
        past(tests, MOST_TESTS, "tests"),
        too_long.map(|notice| notice.with_remedy(Remedy::ShorterTimeLimit)),
        past(2.0 * tests + 1.0, MOST_FILES, "files from a user who is not an admin"),
    ];
    for notice in notices.iter().flatten() {
        sink.warning(notice);
    }
    // The judge adds the products up in floating point, so only eighths may reach the cap exactly.
    let rate = (8.0 * MOST_SUMMED_SECONDS / summed_seconds).floor() / 8.0;
    if !(1.0..SLOW_RATE).contains(&rate) {
        return None;
    }
    packing.note(format!(
        "Java and Kotlin get {rate} times the time limit, since the usual {SLOW_RATE} would pass \
         the cap of {MOST_SUMMED_SECONDS} s on all tests together"
    ));
    Some(rate)
}
