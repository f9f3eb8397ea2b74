//! Reading a whole file into its steps, before anything runs.

use winnow::ascii::space0;
use winnow::stream::Location;

use super::directive::Directive;
use super::expression::{Input, Syntax, at_line_end, eat, item, since, skip_blank, word};
use super::grammar::{Part, Statement, Verb};
use super::line::Line;
use super::marks::{MOST_LINES, too_long};
use super::mistake::{Result, Span};

/// The newest version of the language.
const VERSION: u32 = 1;

pub(super) struct File<'s> {
    pub(super) steps: Vec<Step<'s>>,
    /// The directives that see the whole log.
    pub(super) directives: Vec<Directive>,
    pub(super) golden: Option<Line<'s>>,
}

pub(super) enum Step<'s> {
    Statement(Statement, Line<'s>),
    /// A transaction and its variants.
    Transaction(Block<'s>, Vec<Block<'s>>),
}

/// A `tx` or `but` line with the lines that belong to it.
pub(super) struct Block<'s> {
    pub(super) head: Line<'s>,
    pub(super) parts: Vec<Line<'s>>,
    pub(super) directives: Vec<Directive>,
}

impl<'s> Block<'s> {
    fn new(head: Line<'s>) -> Self {
        Self {
            head,
            parts: Vec::new(),
            directives: Vec::new(),
        }
    }

    pub(super) fn has(&self, part: Part) -> bool {
        self.parts.iter().any(|line| line.verb == Verb::Part(part))
    }

    fn add(&mut self, line: Line<'s>) -> Result<()> {
        if self.parts.len() + 1 >= MOST_LINES {
            return Err(too_long(line.span));
        }
        if let Some(subject) = settles(&line)
            && self
                .parts
                .iter()
                .any(|earlier| settles(earlier) == Some(subject))
        {
            return Err(line
                .span
                .mistake(format!("an earlier line already states {subject}"))
                .help("remove one of the two"));
        }
        self.parts.push(line);
        Ok(())
    }
}

/// What `line` states, if a second line about it would take the place of the first.
fn settles(line: &Line<'_>) -> Option<&'static str> {
    let Verb::Part(part) = line.verb else {
        return None;
    };
    Some(match part {
        Part::Budget => "the budget",
        Part::Fee => "the fee",
        Part::Donate => "the donation",
        Part::PaidBy => "who pays",
        Part::Valid if line.says("from") => "`valid from`",
        Part::Valid => "`valid before`",
        Part::ExpectExhausted | Part::ExpectNonUnit => "how the script fails",
        _ => return None,
    })
}

impl<'s> File<'s> {
    /// `source` has no byte-order mark, and its lines end in `\n`.
    pub(super) fn parse(source: &'s str) -> Result<Self> {
        let mut file = Self {
            steps: Vec::new(),
            directives: Vec::new(),
            golden: None,
        };
        let input = &mut Input::new(source);
        skip_comments(source, 0, input)?;
        let first = input.current_token_start();
        while !input.is_empty() {
            let start = input.current_token_start();
            let span = if let Some((word, ..)) = eat(input, (word, space0, ':')) {
                let directive = Directive::parse(word, start, input)?;
                let span = directive.span;
                file.add_directive(directive)?;
                span
            } else {
                let mut items = vec![item(input)?];
                if let Some(word @ ("check" | "not")) = items[0].word() {
                    return Err(items[0]
                        .span
                        .mistake("a directive has a colon")
                        .help(format!("write `{word}:`")));
                }
                let mut span = since(start, input);
                while !at_line_end(input) {
                    items.push(item(input)?);
                    span = since(start, input);
                }
                file.add(Line::fit(span, items)?, start == first)?;
                span
            };
            skip_comments(source, span.end, input)?;
        }
        if !file
            .steps
            .iter()
            .any(|step| matches!(step, Step::Transaction(..)))
        {
            return Err(Span::default()
                .mistake("the file has no transaction, so it tests nothing")
                .help("add a `tx` line, with what the transaction does below it"));
        }
        Ok(file)
    }

    fn open_block(&mut self) -> Option<&mut Block<'s>> {
        match self.steps.last_mut()? {
            Step::Transaction(block, variants) => Some(variants.last_mut().unwrap_or(block)),
            Step::Statement(..) => None,
        }
    }

    fn add_directive(&mut self, directive: Directive) -> Result<()> {
        if let Some(block) = self.open_block() {
            block.directives.push(directive);
        } else if let Some(Step::Statement(Statement::WholeLog, _)) = self.steps.last() {
            self.directives.push(directive);
        } else {
            return Err(directive
                .span
                .mistake("this directive has no log to look at")
                .help(
                    "put it below a `tx` or `but` for that transaction's log, or below `whole log`",
                ));
        }
        Ok(())
    }

    fn add(&mut self, line: Line<'s>, is_first: bool) -> Result<()> {
        let span = line.span;
        let stray = || {
            (span.mistake("this line belongs to a transaction, and none is open"))
                .help("put a `tx` line above it; a line such as `given`, `let` or `wait` ends one")
        };
        match line.verb {
            Verb::Statement(Statement::Version) if is_first => check_version(&line)?,
            Verb::Statement(Statement::Version) => {
                return Err(span.mistake("`version` must be the file's first line"));
            }
            Verb::Statement(Statement::Golden) => {
                if self.golden.replace(line).is_some() {
                    return Err(span.mistake("a file has one golden log"));
                }
            }
            Verb::Statement(statement) => self.steps.push(Step::Statement(statement, line)),
            Verb::Transaction => self
                .steps
                .push(Step::Transaction(Block::new(line), Vec::new())),
            Verb::Variant => match self.steps.last_mut() {
                Some(Step::Transaction(_, variants)) => variants.push(Block::new(line)),
                _ => return Err(stray()),
            },
            Verb::Part(_) => self.open_block().ok_or_else(stray)?.add(line)?,
        }
        Ok(())
    }
}

/// Skips to the next line that says something. Other test languages put directives in comments,
/// where one would be dropped without a word.
fn skip_comments(source: &str, mut start: usize, input: &mut Input<'_>) -> Result<()> {
    skip_blank(input);
    for comment in source[start..input.current_token_start()].split_inclusive('\n') {
        let text = comment.trim_start_matches([' ', '\t', '/', '!']);
        let is_it = |word: &str| {
            text.get(..word.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(word))
        };
        if is_it("check:") || is_it("not:") {
            let span = Span {
                start: start + comment.len() - text.len(),
                end: start + comment.trim_end().len(),
            };
            return Err(span
                .mistake("a directive in a comment checks nothing")
                .help("put it on a line of its own with no `//`; to switch it off, write `// off check: ..`"));
        }
        start += comment.len();
    }
    Ok(())
}

fn check_version(line: &Line<'_>) -> Result<()> {
    let number = line.get("number");
    match number.syntax {
        Syntax::Number(digits, None) if let Ok(version @ 1..) = digits.parse::<u32>() => {
            if version <= VERSION {
                return Ok(());
            }
            let problem =
                format!("the file is version {version}, and this release reads up to {VERSION}");
            Err(number.span.mistake(problem).help("upgrade plutus-test"))
        }
        _ => Err(number
            .span
            .mistake("there is no such version")
            .help(format!("write `version {VERSION}`"))),
    }
}
