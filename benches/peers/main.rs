//! Times `plutus-test` beside its peers.

fn main() {}
