//! The CIP-57 blueprint parser shared by `plutus-test` and its macros.
