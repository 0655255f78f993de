//! Checks a formula's size and syntax, and converts it to MathML for a browser.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The parser recurses for each level of nesting, with or without braces, so both of these limits
/// protect its stack.
const MAX_CHARACTERS: usize = 2000;
const MAX_LEVELS: usize = 40;

pub fn check_size(formula: &str) -> Result<(), String> {
    let mut level: usize = 0;
    let mut deepest = 0;
    for c in formula.chars() {
        level = (level + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        deepest = deepest.max(level);
    }
    if formula.chars().count() > MAX_CHARACTERS || deepest > MAX_LEVELS {
        return Err(format!(
            "a formula may have at most {MAX_CHARACTERS} characters, and {MAX_LEVELS} levels of \
             braces"
        ));
    }
    Ok(())
}

/// Converts a formula. The error says what is wrong with it.
pub fn math_ml(formula: &str, display: MathDisplay) -> Result<String, String> {
    check_size(formula)?;
    let converter =
        LatexToMathML::new(MathCoreConfig::default()).map_err(|cause| format!("{cause:?}"))?;
    let converted = converter.convert_with_local_state(formula, display);
    converted.map(|converted| converted.mathml).map_err(|cause| cause.error_message())
}
