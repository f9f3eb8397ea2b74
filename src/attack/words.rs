//! What the name of a field suggests. Names only settle cases that behaviour leaves open.

/// Beginnings of words, any of which marks a name.
#[derive(Clone, Copy)]
pub(super) struct Words(&'static str);

pub(super) const TIME: Words = Words(
    "time deadline expir unlock lock start begin end until after before date due matur cliff \
     open clos release posix valid",
);
/// A time from which something may be done, so not one by which it must be.
pub(super) const OPENING: Words = Words("start begin open after from unlock cliff refund");
/// A time that records an event, and gates nothing.
pub(super) const RECORD: Words = Words("created issued last updated timestamp published");
pub(super) const DURATION: Words = Words("age duration period window cooldown delay ttl stale");
pub(super) const AMOUNT: Words = Words(
    "price amount fee goal total quantity qty lovelace ada rate balance reserve bid principal \
     deposit count supply value cost collateral raised claimed locked released target",
);
pub(super) const LIMIT: Words = Words("limit max cap allowance supply");
pub(super) const THRESHOLD: Words = Words("threshold quorum required min");
/// A key that runs the contract, as opposed to one that has a claim on it.
pub(super) const MASTER: Words = Words("owner admin operator authority manager");
pub(super) const NOT_A_KEY: Words = Words("policy script validator token nft symbol asset");
pub(super) const COMMITMENT: Words = Words("hash digest commit secret answer");
pub(super) const REMARK: Words = Words("note memo message comment");

impl Words {
    /// Whether a word of `name`, in snake case or camel case, begins with one of these.
    pub(super) fn mark(self, name: &str) -> bool {
        let bytes = name.as_bytes();
        let starts_word = |&at: &usize| {
            at == 0
                || !bytes[at - 1].is_ascii_alphabetic()
                || (bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase())
        };
        (0..bytes.len()).filter(starts_word).any(|at| {
            self.0.split(' ').any(|word| {
                (bytes.get(at..at + word.len()))
                    .is_some_and(|part| part.eq_ignore_ascii_case(word.as_bytes()))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_word_counts() {
        assert!(TIME.mark("sale_ends") && TIME.mark("saleEnd") && TIME.mark("Deadline"));
        assert!(!TIME.mark("lender") && !TIME.mark("") && !TIME.mark("é"));
    }
}
