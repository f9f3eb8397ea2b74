//! Turning a blueprint's names and free text into tokens.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

const MOST_DOC_CHARACTERS: usize = 1000;

/// A name that the plan chose.
pub(super) fn ident(name: &str) -> Ident {
    format_ident!("{name}")
}

/// A doc attribute in which `text` stays text: one escaped line can hold no doctest, link or HTML.
pub(super) fn doc(text: Option<&str>, fallback: &str) -> TokenStream {
    let Some(text) = text else {
        return quote!(#[doc = #fallback]);
    };
    let is_shown = |c: &char| {
        !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut escaped = String::new();
    for c in line.chars().filter(is_shown).take(MOST_DOC_CHARACTERS) {
        escaped.extend(c.is_ascii_punctuation().then_some('\\'));
        escaped.push(c);
    }
    let escaped = escaped.trim();
    quote!(#[doc = #escaped])
}
