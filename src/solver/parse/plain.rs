//! A second reader of plain text, for `--verify`. It splits at white space, and shares no code with
//! `fast`.

use crate::solver::case::{Case, Direction, Shark};

/// Passes each case to `visit`. Returns `None` unless the text consists of whole cases, optionally
/// after their count.
pub fn read(text: &[u8], mut visit: impl FnMut(Case)) -> Option<()> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
    let first_line = text.split(|&byte| byte == b'\n').next()?;
    let has_count = !first_line.contains(&b' ');
    let mut rest = if has_count { &text[first_line.len()..] } else { text };
    while !rest.is_empty() {
        let [rows, cols, count] = numbers(&mut rest)?;
        let mut shark = || {
            let [row, col, speed, direction, size] = numbers(&mut rest)?;
            let direction = Direction::try_from(u8::try_from(direction).ok()?).ok()?;
            Some(Shark { row, col, speed, direction, size })
        };
        let case = Case::new(rows, cols, (0..count).map_while(|_| shark())).ok()?;
        if case.sharks().len() != count as usize {
            return None;
        }
        visit(case);
    }
    Some(())
}

/// Reads `COUNT` numbers from the front of the text.
#[inline]
fn numbers<const COUNT: usize>(text: &mut &[u8]) -> Option<[u32; COUNT]> {
    let mut values = [0_u32; COUNT];
    let mut rest = *text;
    for value in &mut values {
        rest = rest.trim_ascii_start();
        rest.first().filter(|byte| byte.is_ascii_digit())?;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            *value = value.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
            rest = after;
        }
    }
    *text = rest;
    Some(values)
}
