//! The forms that a line can take. Messages quote them, and the manual lists them.

/// A line that stands by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Statement {
    Version,
    Blueprint,
    Network,
    Account,
    DefaultAccount,
    Script,
    NativeScript,
    Policy,
    Action,
    Let,
    Given,
    Deploy,
    Rewards,
    AlwaysWaive,
    WaitUntil,
    WaitCount,
    Wait,
    Assert,
    Golden,
    WholeLog,
}

/// A line that belongs to the `tx` or `but` above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Like,
    PaidBy,
    SignedBy,
    Spend,
    Read,
    Pay,
    Mint,
    Withdraw,
    Certificate,
    Vote,
    Propose,
    Valid,
    Fee,
    Donate,
    Collateral,
    Units,
    FlagInvalid,
    Invoke,
    Waive,
    ChangeOutput,
    ChangeGiven,
    ChangeRedeemer,
    WithoutNumbered,
    WithoutNamed,
    WithoutBound,
    WithoutCollateral,
    WithoutImpliedState,
    ExpectAccepted,
    ExpectFailure,
    ExpectExhausted,
    ExpectNonUnit,
    ExpectRefused,
    ExpectCause,
    ExpectTrace,
    ExpectNoTrace,
    Budget,
    AllowFunction,
    Attack,
    AllowFinding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Statement(Statement),
    Transaction,
    Variant,
    Part(Part),
}

/// In a form, `<x>` is a value, `<x>...` is several with commas, `a|b` is either word, and
/// `[..]` may be left out. `DETAILS` stands for [`DETAILS`].
pub(super) const FORMS: &[(Verb, &str)] = {
    use {Part as P, Statement as S, Verb::Part as part, Verb::Statement as alone};
    &[
        (alone(S::Version), "version <number>"),
        (alone(S::Blueprint), "blueprint <path> [traced <traced>]"),
        (alone(S::Network), "network mainnet|preprod|preview"),
        (alone(S::Account), "account <name>... [holding <amount>]"),
        (
            alone(S::DefaultAccount),
            "default account <name> holding <amount>",
        ),
        (
            alone(S::Script),
            "script <name> [= <validator>] [with <parameter>...]",
        ),
        (alone(S::NativeScript), "native script <name> = <condition>"),
        (alone(S::Policy), "policy <name>..."),
        (alone(S::Action), "action <name>..."),
        (alone(S::Let), "let <name> = <value>"),
        (
            alone(S::Given),
            "given <name> at <owner> [holding <amount>] DETAILS",
        ),
        (alone(S::Deploy), "deploy <script> as <name>"),
        (alone(S::Rewards), "rewards of <owner> = <amount>"),
        (alone(S::AlwaysWaive), "always waive <rule>..."),
        (alone(S::WaitUntil), "wait until <time>"),
        (alone(S::WaitCount), "wait <count> slot|slots|epoch|epochs"),
        (alone(S::Wait), "wait <time>"),
        (alone(S::Assert), "assert <owner> holds no <token>"),
        (
            alone(S::Assert),
            "assert <owner> holds <amount> [among others]",
        ),
        (alone(S::Assert), "assert <output> is spent|unspent"),
        (alone(S::Golden), "golden [<path>]"),
        (alone(S::WholeLog), "whole log"),
        (Verb::Transaction, "tx [<name>]"),
        (Verb::Variant, "but [<name>]"),
        (part(P::Like), "like <tx>"),
        (part(P::PaidBy), "paid by <account>"),
        (part(P::SignedBy), "signed by <account>..."),
        (part(P::Spend), "spend <output> [with <redeemer>]"),
        (part(P::Read), "read <output>..."),
        (
            part(P::Pay),
            "pay [<amount>] to <owner> DETAILS [as <name>]",
        ),
        (part(P::Mint), "mint|burn <tokens> [with <redeemer>]"),
        (
            part(P::Withdraw),
            "withdraw <amount> from <owner> [with <redeemer>]",
        ),
        (
            part(P::Certificate),
            "register|unregister|update drep <owner> [with <redeemer>]",
        ),
        (
            part(P::Certificate),
            "register|unregister <owner> [with <redeemer>]",
        ),
        (
            part(P::Certificate),
            "delegate <owner> [to pool <pool>] [to drep <drep>] [with <redeemer>]",
        ),
        (
            part(P::Vote),
            "vote yes|no|abstain on <action> as drep|committee|pool <owner> [with <redeemer>]",
        ),
        (part(P::Propose), "propose info|no_confidence by <account>"),
        (
            part(P::Propose),
            "propose paying <amount> to <owner> by <account> [guarded by <script> with <redeemer>]",
        ),
        (
            part(P::Propose),
            "propose setting <parameter> to <number> by <account> [guarded by <script> with <redeemer>]",
        ),
        (part(P::Valid), "valid from|before <time>"),
        (part(P::Fee), "fee <amount>"),
        (part(P::Donate), "donate <amount>"),
        (part(P::Collateral), "collateral <output>..."),
        (part(P::Units), "declare cpu <cpu> mem <mem> for <run>"),
        (part(P::FlagInvalid), "flag invalid"),
        (part(P::Invoke), "invoke"),
        (part(P::Waive), "waive <rule>..."),
        (
            part(P::ChangeOutput),
            "change output <index> [to <owner>] [holding <amount>] DETAILS",
        ),
        (
            part(P::ChangeGiven),
            "change given <output> [holding <amount>] DETAILS",
        ),
        (
            part(P::ChangeRedeemer),
            "change redeemer of <run> to <redeemer>",
        ),
        (
            part(P::WithoutNumbered),
            "without output|certificate|proposal <index>",
        ),
        (
            part(P::WithoutNamed),
            "without input|reference|signer|signature|mint|withdrawal|vote <what>",
        ),
        (part(P::WithoutBound), "without valid from|before"),
        (part(P::WithoutCollateral), "without collateral"),
        (part(P::WithoutImpliedState), "without implied state"),
        (part(P::ExpectAccepted), "expect accepted"),
        (part(P::ExpectFailure), "expect failure [of <run>...]"),
        (part(P::ExpectExhausted), "expect budget exhausted"),
        (part(P::ExpectNonUnit), "expect result other than unit"),
        (part(P::ExpectRefused), "expect refused for <rule>..."),
        (part(P::ExpectCause), "expect cause <text>..."),
        (part(P::ExpectTrace), "expect trace <text>..."),
        (part(P::ExpectNoTrace), "expect no trace <text>"),
        (part(P::Budget), "budget cpu <cpu> mem <mem>"),
        (part(P::AllowFunction), "allow function result"),
        (part(P::Attack), "attack"),
        (part(P::AllowFinding), "allow <attack> because <reason>"),
    ]
};

/// What any output may say about itself.
pub(super) const DETAILS: &str = "[staked to <stake>] [with datum <datum>] [with hashed datum <hashed>] [with no datum] [with script <script>]";
