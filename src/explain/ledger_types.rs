//! The names of the script context's constructors and fields.

use super::TxField;
use crate::types::Language;

/// A type of the script context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A number, a hash, or anything whose parts have no names.
    Plain,
    /// A datum, which has the schema of the validator that holds it.
    Datum,
    Bool,
    List(&'static Kind),
    Map(&'static Kind, &'static Kind),
    Option(&'static Kind),
    /// What V1 has in place of a map's entry.
    Pair,
    Tx,
    TxId,
    Input,
    Output,
    OutRef,
    OutputDatum,
    Address,
    Credential,
    Stake,
    Value,
    /// The quantities under one policy.
    Tokens,
    Validity,
    Bound,
    Moment,
    Purpose,
    Certificate,
    Delegatee,
    DRep,
    Voter,
    Vote,
    ActionId,
    Proposal,
    Action,
}

/// A field with an empty name adds nothing to a path.
pub(super) type Fields = Vec<(&'static str, Kind)>;

impl TxField {
    fn described(self, language: Language) -> (&'static str, Kind) {
        use Kind::*;
        let (is_first, is_legacy) = (language == Language::V1, language < Language::V3);
        match self {
            Self::Inputs => ("inputs", List(&Input)),
            Self::ReferenceInputs => ("reference_inputs", List(&Input)),
            Self::Outputs => ("outputs", List(&Output)),
            Self::Fee => ("fee", if is_legacy { Value } else { Plain }),
            Self::Mint => ("mint", Value),
            Self::Certificates => ("certificates", List(&Certificate)),
            Self::Withdrawals if is_first => ("withdrawals", List(&Pair)),
            Self::Withdrawals => (
                "withdrawals",
                Map(if is_legacy { &Stake } else { &Credential }, &Plain),
            ),
            Self::Validity => ("validity", Validity),
            Self::Signers => ("signers", List(&Plain)),
            Self::Redeemers => ("redeemers", Map(&Purpose, &Plain)),
            Self::Datums => (
                "datums",
                if is_first {
                    List(&Pair)
                } else {
                    Map(&Plain, &Plain)
                },
            ),
            Self::Id => ("id", if is_legacy { TxId } else { Plain }),
            Self::Votes => ("votes", Map(&Voter, &Map(&ActionId, &Vote))),
            Self::Proposals => ("proposals", List(&Proposal)),
            Self::Treasury => ("treasury", Option(&Plain)),
            Self::Donation => ("donation", Option(&Plain)),
        }
    }
}

impl Kind {
    /// The types of a map's keys and values.
    pub(super) fn entry(self) -> (Self, Self) {
        match self {
            Self::Map(key, value) => (*key, *value),
            Self::Value => (Self::Plain, Self::Tokens),
            _ => (Self::Plain, Self::Plain),
        }
    }

    /// The name and fields of a constructor.
    pub(super) fn constructor(
        self,
        index: u64,
        language: Language,
    ) -> Option<(&'static str, Fields)> {
        use Kind::*;
        let is_legacy = language < Language::V3;
        let owner = ("credential", if is_legacy { Stake } else { Credential });
        let deposit = ("deposit", Option(&Plain));
        let (name, fields): (_, &[_]) = match (self, index) {
            (Bool, 0) => ("False", &[]),
            (Bool, 1) => ("True", &[]),
            (Option(inner), 0) => ("Some", &[("", *inner)]),
            (Option(_), 1) => ("None", &[]),
            (Pair, 0) => ("Pair", &[("key", Plain), ("value", Plain)]),
            (Tx, 0) => {
                let fields = TxField::all(language)
                    .iter()
                    .map(|field| field.described(language));
                return Some(("Tx", fields.collect()));
            }
            (TxId, 0) => ("TxId", &[("", Plain)]),
            (Input, 0) => ("Input", &[("out_ref", OutRef), ("", Output)]),
            (Output, 0) if language == Language::V1 => (
                "Output",
                &[
                    ("address", Address),
                    ("value", Value),
                    ("datum_hash", Option(&Plain)),
                ],
            ),
            (Output, 0) => (
                "Output",
                &[
                    ("address", Address),
                    ("value", Value),
                    ("datum", OutputDatum),
                    ("reference_script", Option(&Plain)),
                ],
            ),
            (OutRef, 0) => (
                "OutRef",
                &[
                    ("tx_id", if is_legacy { TxId } else { Plain }),
                    ("index", Plain),
                ],
            ),
            (OutputDatum, 0) => ("NoDatum", &[]),
            (OutputDatum, 1) => ("DatumHash", &[("hash", Plain)]),
            (OutputDatum, 2) => ("InlineDatum", &[("", Datum)]),
            (Address, 0) => (
                "Address",
                &[("payment", Credential), ("stake", Option(&Stake))],
            ),
            (Credential, 0) => ("Key", &[("", Plain)]),
            (Credential, 1) => ("Script", &[("", Plain)]),
            (Stake, 0) => ("Stake", &[("", Credential)]),
            (Stake, 1) => (
                "Pointer",
                &[
                    ("slot", Plain),
                    ("transaction", Plain),
                    ("certificate", Plain),
                ],
            ),
            (Validity, 0) => ("Validity", &[("start", Bound), ("end", Bound)]),
            (Bound, 0) => ("Bound", &[("", Moment), ("inclusive", Bool)]),
            (Moment, 0) => ("-infinity", &[]),
            (Moment, 1) => ("finite", &[("", Plain)]),
            (Moment, 2) => ("+infinity", &[]),
            (Purpose, 0) => ("Mint", &[("policy", Plain)]),
            (Purpose, 1) => ("Spend", &[("out_ref", OutRef), ("datum", Option(&Datum))]),
            (Purpose, 2) => ("Withdraw", &[owner]),
            (Purpose, 3) if is_legacy => ("Certify", &[("certificate", Certificate)]),
            (Purpose, 3) => ("Certify", &[("index", Plain), ("certificate", Certificate)]),
            (Purpose, 4) => ("Vote", &[("voter", Voter)]),
            (Purpose, 5) => ("Propose", &[("index", Plain), ("proposal", Proposal)]),
            (Certificate, 0) => ("Register", &[owner, deposit]),
            (Certificate, 1) => ("Unregister", &[owner, ("refund", Option(&Plain))]),
            (Certificate, 2) => (
                "Delegate",
                &[owner, ("to", if is_legacy { Plain } else { Delegatee })],
            ),
            (Certificate, 3 | 7) if is_legacy == (index == 3) => {
                ("RegisterPool", &[("pool", Plain), ("vrf", Plain)])
            }
            (Certificate, 4 | 8) if is_legacy == (index == 4) => {
                ("RetirePool", &[("pool", Plain), ("epoch", Plain)])
            }
            (Certificate, _) if is_legacy => return None,
            (Certificate, 3) => (
                "RegisterAndDelegate",
                &[owner, ("to", Delegatee), ("deposit", Plain)],
            ),
            (Certificate, 4) => ("RegisterDRep", &[owner, ("deposit", Plain)]),
            (Certificate, 5) => ("UpdateDRep", &[owner]),
            (Certificate, 6) => ("UnregisterDRep", &[owner, ("refund", Plain)]),
            (Certificate, 9) => (
                "AuthorizeCommitteeHot",
                &[("cold", Credential), ("hot", Credential)],
            ),
            (Certificate, 10) => ("ResignCommittee", &[("cold", Credential)]),
            (Delegatee, 0) => ("Pool", &[("pool", Plain)]),
            (Delegatee, 1) => ("DRep", &[("drep", DRep)]),
            (Delegatee, 2) => ("Both", &[("pool", Plain), ("drep", DRep)]),
            (DRep, 0) => ("DRep", &[("", Credential)]),
            (DRep, 1) | (Vote, 2) => ("Abstain", &[]),
            (DRep, 2) => ("NoConfidence", &[]),
            (Voter, 0) => ("Committee", &[("", Credential)]),
            (Voter, 1) => ("DRep", &[("", Credential)]),
            (Voter, 2) => ("Pool", &[("", Plain)]),
            (Vote, 0) => ("No", &[]),
            (Vote, 1) => ("Yes", &[]),
            (ActionId, 0) => ("ActionId", &[("tx_id", Plain), ("index", Plain)]),
            (Proposal, 0) => (
                "Proposal",
                &[
                    ("deposit", Plain),
                    ("return_to", Credential),
                    ("action", Action),
                ],
            ),
            (Action, _) => return action(index),
            _ => return None,
        };
        Some((name, fields.to_vec()))
    }
}

fn action(index: u64) -> Option<(&'static str, Fields)> {
    let previous = ("previous", Kind::Option(&Kind::ActionId));
    let guardrail = ("guardrail", Kind::Option(&Kind::Plain));
    let amounts = Kind::Map(&Kind::Credential, &Kind::Plain);
    Some(match index {
        0 => (
            "ParameterChange",
            vec![previous, ("changes", Kind::Plain), guardrail],
        ),
        1 => ("HardFork", vec![previous, ("version", Kind::Plain)]),
        2 => (
            "TreasuryWithdrawals",
            vec![("withdrawals", amounts), guardrail],
        ),
        3 => ("NoConfidence", vec![previous]),
        4 => (
            "UpdateCommittee",
            vec![
                previous,
                ("removed", Kind::List(&Kind::Credential)),
                ("added", amounts),
                ("quorum", Kind::Plain),
            ],
        ),
        5 => (
            "NewConstitution",
            vec![previous, ("constitution", Kind::Plain)],
        ),
        6 => ("Info", Vec::new()),
        _ => return None,
    })
}
