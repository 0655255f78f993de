//! All that is shown or saved for people and programs to read: text, tables, pictures and JSON.

pub mod answer_table;
pub mod answers;
pub mod cells;
pub mod comparison;
pub mod console;
pub mod exposures;
pub mod failure;
pub mod feedback;
pub mod grades;
pub mod json;
pub mod own_solutions;
pub mod packed;
pub mod plot;
pub mod progress;
pub mod sheet;
pub mod survey;
pub mod timings;
pub mod trace_json;
pub mod trace_svg;
pub mod trace_text;
pub mod verdicts;
