//! A formula: whether it is sound, and its forms for a browser and for the judges' TeX.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The parser recurses for each level, with braces or without, so both of these bound its stack.
const MOST_CHARACTERS: usize = 2000;
const MOST_LEVELS: usize = 40;

/// The commands and environments that browsers set, but that LaTeX with `amsmath` and `amssymb`
/// does not define.
const NOT_IN_TEX: &str = "\
    Alpha Beta Bra Chi Colonapprox Colondash Coloneq Coloneqq Colonsim Complex Dagger Darr \
    Dashcolon Epsilon Eqcolon Eqqcolon Eta Harr Iota Kappa Ket Larr Lrarr Mu N Nu Omicron \
    Overrightarrow R Rarr Reals Rho Simcolon Tau Uarr VDash Yleft Yright Z Zeta alef alefsym \
    approxcolon approxcoloncolon arceq argmax argmin ascnode awint bcancel bigcupdot bigdoublevee \
    bigdoublewedge bigsqcap bigtimes bm botdoteq bra braket bull cancel cirfnint clubs cnums \
    colonapprox coloncolon coloncolonapprox coloncolonequals coloncolonminus coloncolonsim \
    colondash coloneq coloneqq colonequals colonminus colonsim cramped dArr darr dashcolon \
    dblcolon degree diamonds dotsminusdots eqcolon eqdef eqqcolon equalscolon equalscoloncolon \
    exist fcmp fint hArr harr hdashline hearts image imageof infin intBar intbar intclockwise \
    isin kernelcontraction ket lAngle lArr lBrace lang larr lightning llangle llbracket \
    llparenthesis lrArr lrarr mathscr measeq minuscolon minuscoloncolon minuso natnums nequiv \
    ngtrless ngtrsim nlessgt nlesssim notni nsubset nsupset oiiint oiint ointctrclockwise omicron \
    origof overbracket overgroup overleftharpoon overparen overrightharpoon plim plusmn prescript \
    questeq rAngle rArr rBrace rang rarr ratio real reals rrangle rrbracket rrparenthesis rupee \
    sect simcolon simcoloncolon sixptsize slashed sout spades stareq sub sube sumint supe symbf \
    thetasym uArr uarr underbracket undergroup underparen varointclockwise vcentcolon veeeq \
    vertoverlay wedgeq weierp xLeftarrow xLeftrightarrow xRightarrow xcancel xhookleftarrow \
    xhookrightarrow xleftharpoondown xleftharpoonup xleftrightarrow xleftrightharpoons xlongequal \
    xmapsto xrightharpoondown xrightharpoonup xrightleftharpoons xtofrom xtwoheadleftarrow \
    xtwoheadrightarrow darray dcases drcases rcases";

/// These open a display themselves, so TeX refuses them inside one.
const DISPLAYS: [&str; 4] = ["align", "equation", "gather", "multline"];

pub fn check_size(formula: &str) -> Result<(), String> {
    let mut level: usize = 0;
    let mut deepest = 0;
    for c in formula.chars() {
        level = (level + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        deepest = deepest.max(level);
    }
    if formula.chars().count() > MOST_CHARACTERS || deepest > MOST_LEVELS {
        return Err(format!(
            "a formula may have at most {MOST_CHARACTERS} characters, and {MOST_LEVELS} levels of \
             braces"
        ));
    }
    Ok(())
}

/// The error says what is wrong with it.
pub fn math_ml(formula: &str, display: MathDisplay) -> Result<String, String> {
    check_size(formula)?;
    let converter =
        LatexToMathML::new(MathCoreConfig::default()).map_err(|cause| format!("{cause:?}"))?;
    let converted = converter.convert_with_local_state(formula, display);
    converted.map(|converted| converted.mathml).map_err(|cause| cause.error_message())
}

/// The same in LaTeX's own commands, or else the first part that LaTeX cannot take.
pub fn for_tex(formula: &str) -> Result<String, String> {
    let mut tex = String::new();
    let mut rest = formula;
    while let Some(start) = rest.find(['\\', '%', '#']) {
        tex += &rest[..start];
        let Some(after) = rest[start..].strip_prefix('\\') else {
            return Err(format!("{} without a backslash", &rest[start..=start]));
        };
        let letters = after.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, after) = after.split_at(after.ceil_char_boundary(letters.max(1)));
        let environment = after.strip_prefix('{').and_then(|after| after.split('}').next());
        let word = environment.filter(|_| name == "begin").unwrap_or(name);
        match name {
            "lt" => tex.push('<'),
            "gt" => tex.push('>'),
            _ if NOT_IN_TEX.split(' ').any(|missing| missing == word) => return Err(word.into()),
            _ => tex.extend(["\\", name]),
        }
        rest = after;
    }
    Ok(tex + rest)
}

pub fn is_its_own_display(formula: &str) -> bool {
    let environment = formula.trim().strip_prefix("\\begin{").unwrap_or_default();
    DISPLAYS.contains(&environment.split(['*', '}']).next().unwrap_or_default())
}
