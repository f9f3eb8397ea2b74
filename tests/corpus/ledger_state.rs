//! A vector's state as a [`Ledger`], and the differences between two ledgers.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::str::FromStr;

use plutus_test::ledger::{
    Account, CommitteeMember, DRepState, Ledger, MemberStatus, Pool, Pots, ProposalState, Roots,
};
use plutus_test::tx::{ActionId, Anchor, DRep, GovAction, ParamsUpdate, PoolParams, Proposal};
use plutus_test::types::{
    Credential, Epoch, KeyHash, OutRef, Output, ProtocolVersion, Ratio, ScriptHash, key,
};
use serde_json::Value as Json;

use crate::support::bytes;

pub(crate) fn number(json: &Json) -> u64 {
    json.as_u64().expect("a number")
}

pub(crate) fn items(json: &Json) -> &[Json] {
    json.as_array().expect("an array")
}

fn parsed<T: FromStr<Err: Debug>>(json: &Json) -> Option<T> {
    json.as_str().map(|text| text.parse().expect("a hash"))
}

fn credential(json: &Json) -> Option<Credential> {
    Some(match json.as_str()?.split_once(':').expect("kind:hash") {
        ("key", hash) => Credential::Key(hash.parse().expect("a hash")),
        (_, hash) => Credential::Script(hash.parse().expect("a hash")),
    })
}

fn action_id(json: &Json) -> Option<ActionId> {
    let (tx_id, index) = json.as_str()?.split_once('#').expect("id#index");
    Some(ActionId {
        tx_id: tx_id.parse().expect("a hash"),
        index: index.parse().expect("an index"),
    })
}

pub(crate) fn insert_utxos(ledger: &mut Ledger, utxos: &Json) {
    for pair in items(utxos) {
        let out_ref = OutRef::from_cbor(&bytes(&pair[0])).expect("a reference");
        let output = Output::from_cbor(&bytes(&pair[1])).expect("an output");
        ledger.insert_utxo(output.given_at(out_ref));
    }
}

/// `empty` with everything in `state`.
pub(crate) fn load(empty: &Ledger, state: &Json) -> Ledger {
    let mut ledger = empty.clone();
    insert_utxos(&mut ledger, &state["utxos"]);
    for json in items(&state["accounts"]) {
        let account = Account {
            rewards: number(&json["rewards"]),
            deposit: number(&json["deposit"]),
            pool: parsed(&json["pool"]),
            drep: match json["drep"].as_str() {
                Some("abstain") => Some(DRep::Abstain),
                Some("no-confidence") => Some(DRep::NoConfidence),
                _ => credential(&json["drep"]).map(DRep::Credential),
            },
        };
        ledger.set_account(credential(&json["credential"]).unwrap(), account);
    }
    for json in items(&state["pools"]) {
        let id: KeyHash = parsed(&json["id"]).unwrap();
        let mut pool = Pool::new(id, ledger.params());
        pool.deposit = json["deposit"].as_u64().unwrap_or(pool.deposit);
        pool.retiring = json["retiring_epoch"].as_u64().map(Epoch);
        if json["params_cbor"].is_string() {
            pool.params = PoolParams::from_cbor(&bytes(&json["params_cbor"])).expect("a pool");
        }
        ledger.set_pool(id, pool);
    }
    for json in items(&state["dreps"]) {
        let drep = DRepState {
            deposit: number(&json["deposit"]),
            expiry: Epoch(number(&json["expiry_epoch"])),
            anchor: None,
        };
        ledger.set_drep(credential(&json["credential"]).unwrap(), drep);
    }
    for json in items(&state["committee"]) {
        let member = CommitteeMember {
            term: json["term_epoch"].as_u64().map(Epoch),
            status: match credential(&json["hot"]) {
                _ if json["resigned"] == true => MemberStatus::Resigned,
                Some(hot) => MemberStatus::Authorized(hot),
                None => MemberStatus::Unauthorized,
            },
        };
        ledger.set_committee_member(credential(&json["cold"]).unwrap(), member);
    }
    for json in items(&state["proposals"]) {
        let proposal = match json["summary"].as_str() {
            Some(summary) => Proposal::new(summarised(&json["kind"], summary), key("proposer")),
            None => Proposal::from_cbor(&bytes(&json["procedure_cbor"])).expect("a proposal"),
        };
        let proposed_in = Epoch(json["proposed_epoch"].as_u64().unwrap_or(0));
        let mut proposal = ProposalState::new(proposal, proposed_in, ledger.params());
        proposal.expires_after = Epoch(number(&json["expires_after_epoch"]));
        ledger.set_proposal(action_id(&json["id"]).unwrap(), proposal);
    }
    ledger.set_roots(Roots {
        parameter_change: action_id(&state["roots"]["parameter-change"]),
        hard_fork: action_id(&state["roots"]["hard-fork"]),
        committee: action_id(&state["roots"]["committee"]),
        constitution: action_id(&state["roots"]["constitution"]),
    });
    ledger.set_guardrail(parsed::<ScriptHash>(&state["guardrails_script"]));
    ledger.set_dormant_epochs(number(&state["dormant_epochs"]));
    let [treasury, fees, donations] =
        ["treasury", "fees", "donations"].map(|pot| state[pot].as_u64().unwrap_or(0));
    ledger.set_pots(Pots {
        treasury,
        fees,
        donations,
    });
    ledger
}

/// An action of which a vector gives only the kind and a summary.
fn summarised(kind: &Json, summary: &str) -> GovAction {
    let parent = None;
    match kind.as_str().expect("a kind") {
        "parameter-change" if summary.contains("security-group") => {
            GovAction::parameter_change(ParamsUpdate::default().max_tx_size(1))
        }
        "parameter-change" => GovAction::parameter_change(ParamsUpdate::default()),
        "hard-fork" => {
            let version = summary.trim_matches(|c: char| !c.is_ascii_digit());
            let (major, minor) = version.split_once('.').expect("a version");
            let [major, minor] = [major, minor].map(|part| part.parse().expect("a number"));
            GovAction::HardFork {
                parent,
                version: ProtocolVersion { major, minor },
            }
        }
        "treasury-withdrawals" => GovAction::treasury_withdrawal(key("payee"), 1),
        "no-confidence" => GovAction::NoConfidence { parent },
        "update-committee" => GovAction::UpdateCommittee {
            parent,
            remove: Vec::new(),
            add: BTreeMap::new(),
            threshold: Ratio::new(1, 2),
        },
        "new-constitution" => GovAction::NewConstitution {
            parent,
            anchor: Anchor::default(),
            guardrail: None,
        },
        "info" => GovAction::Info,
        other => panic!("unknown kind of action {other}"),
    }
}

/// Compares all that a vector records: votes, DRep anchors and pending pool updates are not.
pub(crate) fn compare(ours: &Ledger, empty: &Ledger, state: &Json) -> Result<(), String> {
    let theirs = load(empty, state);
    macro_rules! same {
        ($($what:literal: |$ledger:ident| $part:expr,)*) => {$(
            let [found, recorded] = [ours, &theirs].map(|$ledger| $part);
            if found != recorded {
                return Err(format!("{} afterwards: {found:?}, recorded {recorded:?}", $what));
            }
        )*};
    }
    same! {
        "UTxOs": |l| l.utxos().map(|utxo| (utxo.out_ref, &utxo.output)).collect::<BTreeMap<_, _>>(),
        "accounts": |l| l.accounts().collect::<Vec<_>>(),
        "pools": |l| l.pools().map(|(id, p)| (id, &p.params, p.deposit, p.retiring)).collect::<Vec<_>>(),
        "DReps": |l| l.dreps().map(|(id, drep)| (id, drep.deposit, drep.expiry)).collect::<Vec<_>>(),
        "committee": |l| l.committee().collect::<Vec<_>>(),
        "proposals": |l| l.proposals().map(|(id, p)| (id, &p.proposal, p.proposed_in, p.expires_after)).collect::<Vec<_>>(),
        "governance": |l| (l.roots(), l.guardrail(), l.dormant_epochs()),
    }
    let Pots {
        treasury,
        fees,
        donations,
    } = ours.pots();
    for (pot, found) in [
        ("treasury", treasury),
        ("fees", fees),
        ("donations", donations),
        ("deposits", ours.deposits()),
    ] {
        if let Some(recorded) = state[pot].as_u64().filter(|recorded| *recorded != found) {
            return Err(format!("{pot} afterwards: {found}, recorded {recorded}"));
        }
    }
    Ok(())
}
