//! Writing HTML in which text stays text.

use std::fmt;

use crate::wording::escaped;

/// Markup. It is made only from literals and from escaped text.
#[derive(Clone, Default)]
pub(super) struct Html(String);

/// What can stand in a `{}` of [`html!`].
pub(super) trait Content {
    fn write_to(&self, page: &mut Html);
}

/// A literal with `{}` for each value. Values are escaped unless they are [`Html`].
macro_rules! html {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::analysis::html::Html::fill($template, &[$(&$value),*])
    };
}
pub(super) use html;

impl Html {
    pub(super) fn fill(template: &'static str, values: &[&dyn Content]) -> Self {
        let mut page = Self::default();
        let mut literals = template.split("{}");
        for (value, literal) in values.iter().zip(&mut literals) {
            page.0 += literal;
            value.write_to(&mut page);
        }
        page.0.extend(literals);
        page
    }

    /// Markup whose maker has escaped the text in it.
    pub(super) fn trusted(markup: &str) -> Self {
        Self(markup.into())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn into_string(self) -> String {
        self.0
    }
}

impl Content for Html {
    fn write_to(&self, page: &mut Html) {
        page.0 += &self.0;
    }
}

impl<T: fmt::Display> Content for T {
    fn write_to(&self, page: &mut Html) {
        page.0 += &escaped(self);
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}
