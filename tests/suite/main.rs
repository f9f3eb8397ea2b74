//! Everything that is tested through the public API, linked as one binary.

mod addresses;
mod decoding;
mod files;

mod attribute;
mod call;
mod completion;
mod conservation;
mod contracts;
mod invalid_buys;
mod negative;
mod purposes;
