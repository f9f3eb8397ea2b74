//! Everything that is tested through the public API, linked as one binary.

mod addresses;
mod decoding;
mod files;
