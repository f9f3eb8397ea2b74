//! Everything that is tested through the public API, linked as one binary.

mod accidents;
mod addresses;
mod decoding;
mod files;

mod attacks;
mod attribute;
mod bindings;
mod call;
#[cfg(feature = "cli")]
mod cli;
mod completion;
#[cfg(feature = "proptest")]
mod conservation;
mod contracts;
mod explanations;
mod fuzzing;
mod growth;
mod hard_input;
mod invalid_buys;
mod negative;
#[cfg(feature = "proptest")]
mod properties;
mod purposes;
#[cfg(feature = "report")]
mod reports;
#[cfg(feature = "proptest")]
mod stateful;
#[cfg(feature = "text-tests")]
mod text_tests;
mod traces;
mod validators;
