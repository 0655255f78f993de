//! The library's error: a stable kind, a place, and a message that names the cause.

use std::fmt;

/// The result of a library function.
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
#[cfg_attr(feature = "cli", derive(strum::IntoStaticStr), strum(serialize_all = "snake_case"))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text contains no case.
    NoCase,
    /// The number of cases differs from the count on the text's first line.
    CaseCount,
    /// There are fewer sharks than M.
    TooFewSharks,
    /// There are more sharks than M, or other numbers outside a case.
    StrayNumbers,
    /// A line has the wrong number of fields.
    FieldCount,
    /// A line of numbers is damaged.
    NotANumber,
    /// A value is negative, fractional or past a limit.
    OutOfRange,
    /// Two sharks start in one cell.
    SharedCell,
    /// The text contains a NUL, or is truncated UTF-16.
    Encoding,
    /// The text is longer than 2 GiB.
    TooLarge,
    /// The text is not in the canonical form. Only validation refuses this.
    NotCanonical,
    /// Two sharks have the same size. Only validation refuses this.
    EqualSizes,
    /// The text changed while it was being read, as a memory-mapped file can.
    Read,
}

/// A position in a text. The column is counted in characters, and both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Why a case could not be built or read.
///
/// It displays as `line:column: cause`, or as the cause alone where there is no place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    pub(crate) cause: Box<Cause>,
}

/// An error's message and its place in the text. The command's errors share this type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    pub place: Option<Place>,
    /// The number of the faulty case, from 1, if the text has several.
    pub case: Option<usize>,
    message: String,
    /// If the error is about two lines that conflict, the number of the earlier one.
    earlier_line: Option<usize>,
    /// Whether a value is well-formed, and only too large for the solver.
    pub is_too_large: bool,
}

impl Error {
    /// What went wrong, for a program to act on.
    ///
    /// ```
    /// let error = fishking::parse("2 3 1\n1 4 1 4 7\n").unwrap_err();
    /// assert_eq!(error.kind(), fishking::ErrorKind::OutOfRange);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line of the text at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.cause.place.map(|place| place.line)
    }

    /// The column of the text at fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.cause.place.map(|place| place.column)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error { kind, cause: Cause::new(message) }
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.cause.place = Some(place);
        self
    }

    pub(crate) fn conflicting_with_line(mut self, earlier_line: usize) -> Self {
        self.cause.earlier_line = Some(earlier_line);
        self
    }

    pub(crate) fn in_case(mut self, number: usize) -> Self {
        self.cause.case = Some(number);
        self
    }

    pub(crate) fn too_large_if(mut self, is_too_large: bool) -> Self {
        self.cause.is_too_large = is_too_large;
        self
    }
}

impl Cause {
    pub fn new(message: impl Into<String>) -> Box<Cause> {
        Box::new(Cause { message: message.into(), ..Cause::default() })
    }

    /// Renumbers the lines of an error in a piece of a longer text, given how many came before it.
    pub fn skip_lines(&mut self, lines: usize) {
        let Place { line, column } = self.place.unwrap_or(Place { line: 1, column: 1 });
        self.place = Some(Place { line: lines + line, column });
        self.earlier_line = self.earlier_line.map(|line| lines + line);
    }

    /// Adds a clause to the end of the message.
    pub fn append(&mut self, clause: &str) {
        self.message = format!("{}{}; {clause}", self.message, self.conflicting_lines());
        self.earlier_line = None;
    }

    /// The whole message, without the place.
    pub fn message(&self) -> String {
        let case = self.case.map_or(String::new(), |number| format!("case {number}: "));
        format!("{case}{}{}", self.message, self.conflicting_lines())
    }

    fn conflicting_lines(&self) -> String {
        match self.earlier_line.zip(self.place) {
            Some((earlier, later)) => format!(": on line {earlier} and on line {}", later.line),
            None => String::new(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column }) = self.place {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.message())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
