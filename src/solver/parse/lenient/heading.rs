//! Checks a line of column names. If they are not in the statement's order, neither is the data.

use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::line::Line;
use crate::solver::error::{Error, ErrorKind, Result};

const HEADER: [&str; 3] = ["r row rows 행", "c col cols column columns 열", "m count sharks"];
const SHARK: [&str; 5] =
    ["r row 행", "c col column 열", "s speed 속력 속도", "d dir direction 방향", "z size 크기"];

/// `line` is the note or comment just above a case's first lines.
pub fn check_order(line: Line) -> Result<()> {
    // Korean Excel saves CSV in CP949. Without decoding its heading, swapped columns would go
    // unnoticed.
    [UTF_8, EUC_KR].into_iter().try_for_each(|encoding| check_order_in(encoding, line))
}

fn check_order_in(encoding: &'static Encoding, line: Line) -> Result<()> {
    let text = encoding.decode_without_bom_handling(line.part()).0.to_lowercase();
    let names: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|name| !name.is_empty())
        .take(6)
        .collect();
    for (fields, usual) in [(&HEADER[..], "R C M"), (&SHARK[..], "r c s d z")] {
        let column_of = |spellings: &&str| {
            names.iter().position(|name| spellings.split(' ').any(|spelling| spelling == *name))
        };
        let columns: Option<Vec<usize>> = fields.iter().map(column_of).collect();
        if names.len() == fields.len() && columns.is_some_and(|columns| !columns.is_sorted()) {
            let cause = format!(
                "the columns are in the order `{}`, but must be in the order `{usual}`",
                names.join(" ")
            );
            return Err(Error::new(ErrorKind::FieldCount, cause).at(line.first_place()));
        }
    }
    Ok(())
}
