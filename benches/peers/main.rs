//! Times `plutus-test` beside its peers.
//!
//! ```text
//! PLUTUS_TEST_CORPUS=path/to/corpus cargo bench --all-features --bench peers [-- topic]
//! ```

mod attacks;
mod buy;
mod machine;
mod machine_loops;
mod market;
#[cfg(feature = "proptest")]
mod property;
#[cfg(feature = "report")]
mod report;
mod sizes;
mod support;
#[cfg(feature = "cli")]
mod text;
mod traces;
mod transactions;

const TOPICS: &[(&str, fn())] = &[
    ("machine-validators", machine::run),
    ("machine-builtins", machine::builtins),
    ("machine-threads", machine::threads),
    // Whole transactions.
    ("buy", buy::run),
    #[cfg(feature = "proptest")]
    ("property", property::run),
    ("real-transactions", transactions::run),
    ("sizes", sizes::run),
    #[cfg(feature = "cli")]
    ("text", text::run),
    ("traces", traces::run),
    ("attacks", attacks::run),
    #[cfg(feature = "report")]
    ("report", report::run),
];

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    let chosen: Vec<_> = TOPICS
        .iter()
        .filter(|(name, _)| name.contains(&filter))
        .collect();
    let names: Vec<_> = TOPICS.iter().map(|(name, _)| name).collect();
    assert!(
        !chosen.is_empty(),
        "no topic matches {filter:?}; there are {names:?}"
    );
    chosen.iter().for_each(|(_, run)| run());
}
