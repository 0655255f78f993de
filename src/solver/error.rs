//! The library's error: a stable kind, a place, and a message that names the cause.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong. Each is a `kind` of the command's JSON errors, spelled there in snake case.
///
/// ```
/// use fishking::ErrorKind;
///
/// let advice = match fishking::parse("2 2 1\n").unwrap_err().kind() {
///     ErrorKind::TooFewSharks => "the file may be cut short",
///     _ => "see the message",
/// };
/// assert_eq!(advice, "the file may be cut short");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text holds no case.
    NoCase,
    /// The text holds another number of cases than its count says.
    CaseCount,
    /// There are fewer sharks than M.
    TooFewSharks,
    /// There are more sharks than M, or other numbers outside a case.
    StrayNumbers,
    /// A line has the wrong fields.
    FieldCount,
    /// A line of numbers is damaged.
    NotANumber,
    /// A value is negative, fractional or past a limit.
    OutOfRange,
    /// Two sharks start in one cell.
    SharedCell,
    /// The text has a NUL, or is UTF-16 that was cut off.
    Encoding,
    /// The text is longer than 2 GiB.
    TooLarge,
    /// The text is not in the canonical form. Only validation refuses this.
    NotCanonical,
    /// Two sharks have the same size. Only validation refuses this.
    EqualSizes,
    /// A program that was being timed failed a case.
    WrongAnswer,
    /// Two readers, engines or runs differ.
    Disagreement,
    /// The command was used wrongly.
    Usage,
    /// A file could not be read.
    Read,
    /// A file could not be written.
    Write,
    /// A program could not be started.
    Start,
    /// An answer file would be shared, or is an input.
    SharedAnswer,
    /// There is not enough memory for the input.
    OutOfMemory,
    /// A subtask's tests do not come near one of its limits. Only `export` has this and the rest.
    UnreachedLimit,
    /// All of a subtask's tests have one answer.
    OneAnswer,
    /// An answer file disagrees with the solver.
    StaleAnswer,
    /// A file among a problem's tests holds a case, and would not be packed.
    UnpickedCase,
    /// The accepted solution cannot pass a test.
    SolutionFails,
    /// A judge would lose a part of the statement.
    Statement,
    /// A problem's tests were generated for other settings.
    StaleTests,
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Why a case could not be built or read.
///
/// It displays as `line:column: cause`, or as the cause alone where there is no place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    place: Option<Place>,
    /// Which case is at fault, from 1, if the text has several.
    case: Option<usize>,
    message: String,
    /// Whether a value is sound, and only too large for the solver.
    is_too_large: bool,
}

impl Error {
    /// What went wrong, for a program to act on.
    ///
    /// ```
    /// let error = fishking::parse("2 3 1\n1 4 1 4 7\n").unwrap_err();
    /// assert_eq!(error.kind(), fishking::ErrorKind::OutOfRange);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the text at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.map(|place| place.line)
    }

    /// The column of the text at fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.map(|place| place.column)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Error(Box::new(Details { kind, place: None, case: None, message, is_too_large: false }))
    }

    pub(crate) fn out_of_memory() -> Self {
        Error::new(ErrorKind::OutOfMemory, "out of memory")
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// For an error in a piece of a longer text, which had so many lines before the piece.
    /// Where its message says "on line 3", that number moves too.
    pub(crate) fn after_lines(mut self, lines: usize) -> Self {
        const MARK: &str = "on line ";
        let mut parts: Vec<String> = self.0.message.split(MARK).map(String::from).collect();
        for part in &mut parts[1..] {
            let digits = part.bytes().take_while(u8::is_ascii_digit).count();
            if let Ok(line) = part[..digits].parse::<usize>() {
                part.replace_range(..digits, &line.saturating_add(lines).to_string());
            }
        }
        self.0.message = parts.join(MARK);
        let Place { line, column } = self.0.place.unwrap_or(Place { line: 1, column: 1 });
        self.at(Place { line: lines + line, column })
    }

    pub(crate) fn in_case(mut self, number: usize) -> Self {
        self.0.case = Some(number);
        self.0.message.insert_str(0, &format!("case {number}: "));
        self
    }

    pub(crate) fn too_large_if(mut self, is_too_large: bool) -> Self {
        self.0.is_too_large = is_too_large;
        self
    }

    /// Whether the text may be a good case for some other solver.
    pub(crate) fn is_past_our_limits(&self) -> bool {
        self.0.is_too_large || self.0.kind == ErrorKind::TooLarge
    }

    /// Adds a clause to the message.
    pub(crate) fn and(mut self, more: &str) -> Self {
        self.0.message += &format!("; {more}");
        self
    }

    pub(crate) fn case(&self) -> Option<usize> {
        self.0.case
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column }) = self.0.place {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
