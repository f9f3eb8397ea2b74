//! `check:` and `not:` lines, and matching them against a log.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use quick_cache::sync::Cache;
use regex::{Regex, RegexBuilder};
use winnow::Parser;
use winnow::combinator::{alt, repeat};
use winnow::stream::Location;
use winnow::token::{none_of, take_till};

use super::expression::{Input, at_line_end, eat, quoted, since};
use super::mistake::{Mistake, Result, Span};
use super::scope::Scope;
use super::term::Meaning;
use crate::wording::Position;

const MOST_PATTERN_BYTES: usize = 4_096;
/// Each of these searches all of the log that lies between two `check:` patterns.
const MOST_FORBIDDEN: usize = 200;
/// The lines of a log that a message shows.
const MOST_LINES_SHOWN: usize = 60;

/// Files repeat their patterns, and compiling one costs more than running a transaction.
static COMPILED: LazyLock<Cache<String, Regex>> = LazyLock::new(|| Cache::new(256));

/// What named groups have captured so far.
pub(super) type Variables = BTreeMap<String, String>;

pub(super) struct Directive {
    pub(super) span: Span,
    negative: bool,
    patterns: Vec<Pattern>,
}

struct Pattern {
    span: Span,
    text: String,
    is_regex: bool,
}

impl Directive {
    /// Reads the patterns after the colon.
    pub(super) fn parse(word: &str, start: usize, input: &mut Input<'_>) -> Result<Self> {
        let (mut patterns, mut span) = (Vec::new(), since(start, input));
        if !["check", "not"].contains(&word) {
            return Err((span.mistake("there is no such directive"))
                .help("only `check:` and `not:` have a colon")
                .suggest(word, ["check:", "not:"]));
        }
        while !at_line_end(input) {
            patterns.push(Pattern::parse(input)?);
            span = since(start, input);
        }
        if patterns.is_empty() {
            return Err(span.mistake("a directive with no pattern checks nothing"));
        }
        Ok(Self {
            span,
            negative: word == "not",
            patterns,
        })
    }
}

impl Pattern {
    fn parse(input: &mut Input<'_>) -> Result<Self> {
        let start = input.current_token_start();
        let is_regex = eat(input, '/').is_some();
        let text = if is_regex {
            let character = alt((('\\', none_of('\n')).void(), none_of(['/', '\n']).void()));
            let body = eat(input, repeat::<_, _, (), _, _>(0.., character).take());
            eat(input, '/')
                .ok_or_else(|| since(start, input).mistake("this expression has no closing `/`"))?;
            body.unwrap_or_default().to_owned()
        } else if input.starts_with('"') {
            quoted(input)?
        } else {
            eat(input, take_till(1.., [' ', '\t', '\n']))
                .unwrap_or_default()
                .to_owned()
        };
        let span = since(start, input);
        if !(1..=MOST_PATTERN_BYTES).contains(&text.len()) {
            return Err(span.mistake(format!(
                "a pattern has from 1 to {MOST_PATTERN_BYTES} bytes"
            )));
        }
        Ok(Self {
            span,
            text,
            is_regex,
        })
    }

    /// The first match in `log` that starts at `from` or later.
    fn find(
        &self,
        log: &str,
        from: usize,
        scope: &Scope,
        variables: &mut Variables,
    ) -> Result<Option<Span>> {
        if !self.is_regex && !self.text.contains("{{") {
            let start = log[from..].find(&self.text).map(|at| from + at);
            return Ok(start.map(|start| Span {
                start,
                end: start + self.text.len(),
            }));
        }
        let source = self.expand(scope, variables)?;
        let compile = || {
            RegexBuilder::new(&source)
                .multi_line(true)
                .size_limit(1 << 21)
                .build()
        };
        let regex = COMPILED
            .get_or_insert_with(&source, compile)
            .map_err(|error| {
                let text = error.to_string();
                let cause = text.rsplit("error: ").next().unwrap_or_default();
                self.span
                    .mistake(format!("this is not a regular expression: {cause}"))
            })?;
        if regex.is_match("") {
            return Err(self
                .span
                .mistake("this matches even an empty log, so it checks nothing"));
        }
        let Some(found) = regex.captures_at(log, from) else {
            return Ok(None);
        };
        for name in regex.capture_names().flatten() {
            if scope.lookup(self.span, name).is_ok() {
                let problem = format!("`{name}` is already declared, so it cannot name a group");
                return Err(self.span.mistake(problem));
            }
            variables.extend(
                found
                    .name(name)
                    .map(|group| (name.into(), group.as_str().into())),
            );
        }
        Ok(found.get(0).map(|all| Span {
            start: all.start(),
            end: all.end(),
        }))
    }

    /// The pattern as a regular expression, with each `{{name}}` filled in.
    fn expand(&self, scope: &Scope, variables: &Variables) -> Result<String> {
        let written = |text: &str| {
            if self.is_regex {
                text.into()
            } else {
                regex::escape(text)
            }
        };
        let (mut source, mut rest) = (String::new(), self.text.as_str());
        while let Some((before, after)) = rest.split_once("{{") {
            let unclosed = || self.span.mistake("this `{{` has no `}}`");
            let (name, after) = after.split_once("}}").ok_or_else(unclosed)?;
            source += &written(before);
            source += &match variables.get(name.trim()) {
                Some(captured) => whole(captured),
                None => self.named(name.trim(), scope, variables)?,
            };
            if source.len() > 16 * MOST_PATTERN_BYTES {
                return Err(self
                    .span
                    .mistake("this pattern is too long once its names are filled in"));
            }
            rest = after;
        }
        Ok(source + &written(rest))
    }

    /// The log calls things by name, and a script's own traces by hash.
    fn named(&self, name: &str, scope: &Scope, variables: &Variables) -> Result<String> {
        let unknown =
            |mistake: Mistake| mistake.suggest(name, variables.keys().map(String::as_str));
        let term = scope.lookup(self.span, name).map_err(unknown)?;
        let either = |label: String, hex: String| format!("(?:{}|(?i-u:{hex}))", whole(&label));
        Ok(match &*term.meaning {
            Meaning::Account(key) => either(key.name().into(), key.hash().to_string()),
            Meaning::Script(script) => {
                either(format!("{:?}", script.hash()), script.hash().to_string())
            }
            Meaning::Policy(hash) => either(format!("{hash:?}"), hash.to_string()),
            Meaning::Output(out_ref) => whole(&format!("{out_ref:?}")),
            Meaning::Text(text) => regex::escape(text),
            _ => return Err(term.is_not("an account, a script, a policy, an output or text")),
        })
    }
}

/// Matches `text`, but not as part of a longer word or number.
fn whole(text: &str) -> String {
    let edge = |c: Option<char>| match c {
        Some(c) if c.is_ascii_alphanumeric() || c == '_' => r"(?-u:\b)",
        _ => "",
    };
    let (first, last) = (edge(text.chars().next()), edge(text.chars().next_back()));
    format!("(?:{first}{}{last})", regex::escape(text))
}

/// Each `check:` pattern must match after the one before, and no `not:` pattern between the two.
pub(super) fn check(
    directives: &[Directive],
    log: &str,
    scope: &Scope,
    variables: &mut Variables,
) -> Result<()> {
    let (mut from, mut forbidden) = (0, Vec::new());
    let none_before =
        |end: usize, from, forbidden: &mut Vec<&Pattern>, variables: &mut Variables| {
            forbidden.drain(..).try_for_each(|pattern| {
                match pattern.find(&log[..end], from, scope, variables)? {
                    Some(found) => Err((pattern
                        .span
                        .mismatch("the log has what this `not:` forbids"))
                    .details(marked(log, found.start, "found here"))),
                    None => Ok(()),
                }
            })
        };
    for directive in directives {
        if directive.negative {
            forbidden.extend(&directive.patterns);
            if let Some(extra) = forbidden.get(MOST_FORBIDDEN) {
                let problem =
                    format!("there may be {MOST_FORBIDDEN} `not:` patterns in a row at most");
                return Err(extra.span.mistake(problem));
            }
            continue;
        }
        for pattern in &directive.patterns {
            let Some(found) = pattern.find(log, from, scope, variables)? else {
                let mistake = (pattern
                    .span
                    .mismatch("nothing in the log matches this `check:`"))
                .details(marked(log, from, "searched from here"));
                return Err(match pattern.find(log, 0, scope, variables)? {
                    Some(_) => {
                        mistake.help("it matches earlier in the log, but patterns match in order")
                    }
                    None => mistake,
                });
            };
            none_before(found.start, from, &mut forbidden, variables)?;
            from = found.end;
        }
    }
    none_before(log.len(), from, &mut forbidden, variables)
}

/// The log around `offset`, with a note under that place.
fn marked(log: &str, offset: usize, note: &str) -> String {
    let Position { line, column } = Position::of(log, offset);
    let (row, column) = (line - 1, column - 1);
    let first = row.saturating_sub(MOST_LINES_SHOWN / 4);
    let mut text = String::from("\n  the log:");
    for (index, line) in log.lines().enumerate().skip(first) {
        if index == first + MOST_LINES_SHOWN {
            return text + "\n    …";
        }
        text += format!("\n    {line}").trim_end();
        if index == row {
            text += &format!("\n    {}^ {note}", " ".repeat(column));
        }
    }
    text
}
