//! Text tests: `*.scenario` files that name validators from a blueprint and need no Rust.
//!
#![doc = include_str!("../../../docs/text-tests.md")]

mod directive;
mod encode;
mod expression;
mod file;
mod golden;
mod grammar;
mod libtest;
mod line;
mod log;
mod marks;
mod mistake;
mod outputs;
mod plan;
mod purposes;
mod scope;
mod scripts;
mod story;
mod term;
mod test;
mod wording;

pub use libtest::main;
pub use test::{TextFailure, TextReport, TextTest};

fn with_unix_line_ends(text: String) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
