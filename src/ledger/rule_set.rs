//! Sets of rules.

use std::fmt;

use super::Rule;

/// A set of rules, such as those waived.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RuleSet(u128);

const _: () = assert!(Rule::ALL.len() <= u128::BITS as usize);

impl RuleSet {
    /// No rules.
    pub const EMPTY: Self = Self(0);

    /// Adds a rule.
    pub fn insert(&mut self, rule: Rule) {
        self.0 |= Self::from(rule).0;
    }

    /// Takes a rule out.
    pub fn remove(&mut self, rule: Rule) {
        self.0 &= !Self::from(rule).0;
    }

    /// Whether `rule` is in the set.
    pub fn contains(self, rule: Rule) -> bool {
        self.0 & Self::from(rule).0 != 0
    }

    /// Whether there are no rules in the set.
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The rules in either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The rules, in the order of [`Rule::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Rule> {
        let candidates = &Rule::ALL[..(u128::BITS - self.0.leading_zeros()) as usize];
        (candidates.iter().copied()).filter(move |rule| self.contains(*rule))
    }
}

impl From<Rule> for RuleSet {
    fn from(rule: Rule) -> Self {
        Self(1 << rule as u32)
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        (rules.into_iter().map(Self::from)).fold(Self::EMPTY, Self::union)
    }
}

impl fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
