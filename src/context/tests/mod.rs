mod governance;

use super::*;
use crate::data::{Data, DataView, FromData, Pairs, ToData};
use crate::tx::*;
use crate::types::Language::{V1, V2, V3};
use crate::types::*;

const KEY: Credential = Credential::Key(KeyHash([1; 28]));
const SCRIPT: Credential = Credential::Script(ScriptHash([2; 28]));
const SPENT: OutRef = OutRef {
    tx_id: TxId([3; 32]),
    index: 0,
};
const READ: OutRef = OutRef {
    tx_id: TxId([3; 32]),
    index: 1,
};

/// A transaction that spends one output and reads another.
#[derive(Clone)]
struct Case {
    body: Body,
    witnesses: Witnesses,
    spent: Output,
    read: Output,
    protocol: u32,
}

fn case(change: impl FnOnce(&mut Case)) -> Case {
    let mut case = Case {
        body: Body {
            inputs: vec![SPENT],
            reference_inputs: vec![READ],
            ..Body::default()
        },
        witnesses: Witnesses::default(),
        spent: Output::to(SCRIPT).lovelace(0),
        read: Output::to(KEY).lovelace(5),
        protocol: 11,
    };
    change(&mut case);
    case
}

impl Case {
    fn with<T>(&self, look: impl FnOnce(ScriptContexts<'_>) -> T) -> T {
        let Self {
            body,
            witnesses,
            spent,
            read,
            protocol,
        } = self.clone();
        let tx = Transaction::assemble(body, witnesses, true, None, &[]).unwrap();
        let utxos = [spent.given_at(SPENT), read.given_at(READ)];
        look(
            ScriptContexts::new(&tx, &utxos, &Chain::mainnet(), protocol)
                .unwrap()
                .at(Slot(0)),
        )
    }

    /// The part of the `TxInfo` at a path of fields, items, keys and values.
    fn at(&self, language: Language, path: &[usize]) -> Data {
        part(
            self.with(|contexts| contexts.tx_info(language)).unwrap(),
            path,
        )
    }

    /// The ledger's name for the refusal in V1, V2 and V3, or "ok".
    fn verdicts(&self) -> [&'static str; 3] {
        let tx_info = |language| self.with(|contexts| contexts.tx_info(language));
        [V1, V2, V3].map(|language| tx_info(language).map_or_else(|error| error.name(), |_| "ok"))
    }

    fn redeem(&mut self, purpose: Purpose, index: u32, data: impl ToData) {
        let (pointer, data) = (Pointer { purpose, index }, data.to_data());
        self.witnesses.redeemers.push(Redeemer {
            pointer,
            data,
            units: Budget::default(),
        });
    }

    fn propose(&mut self, action: GovAction) {
        self.body.proposals.push(Proposal::new(action, KEY));
    }
}

fn part(whole: Data, path: &[usize]) -> Data {
    path.iter().fold(whole, |data, &index| match data.view() {
        DataView::Constr(_, parts) | DataView::List(parts) => parts[index].clone(),
        DataView::Map(entries) => <[Data; 2]>::from(entries[index / 2].clone())[index % 2].clone(),
        leaf => panic!("{leaf:?} has no parts"),
    })
}

fn byron() -> Address {
    let text = "Ae2tdPwUPEZFRbyhz3cpfC2CumGzNkFBN2L42rcUc2yjQpEkxDbkPodpMAi";
    text.parse().unwrap()
}

#[test]
fn v3_sees_a_stated_deposit_from_version_10() {
    let deposit = Some(Deposit::Of(7));
    for (protocol, shown) in [(9, None), (10, Some(7)), (11, Some(7))] {
        let case = case(|case| {
            case.protocol = protocol;
            case.body.certificates = vec![
                Certificate::Register {
                    credential: SCRIPT,
                    deposit,
                },
                Certificate::Unregister {
                    credential: SCRIPT,
                    refund: deposit,
                },
            ];
            case.redeem(Purpose::Certify, 1, ());
        });
        let [register, unregister] =
            [0, 1].map(|kind| Data::constr(kind, [SCRIPT.to_data(), shown.to_data()]));
        assert_eq!(
            case.at(V3, &[5]),
            Data::list([register, unregister.clone()])
        );
        let purpose = Data::constr(3, [Data::int(1), unregister]);
        assert_eq!(case.at(V3, &[9, 0]), purpose);
        let pointer = case.witnesses.redeemers[0].pointer;
        assert_eq!(
            part(case.with(|all| all.context(V3, pointer)).unwrap(), &[2]),
            purpose
        );
        assert_eq!(
            case.at(V2, &[5, 0]),
            Data::constr(0, [Stake::Credential(SCRIPT).to_data()])
        );
    }
}

#[test]
fn withdrawals_put_keys_first_before_v3_but_pointers_never_do() {
    let case = case(|case| {
        case.body.withdrawals = vec![(KEY.into(), 1), (SCRIPT.into(), 2)];
        case.redeem(Purpose::Withdraw, 0, ());
    });
    let legacy = [(Stake::Credential(KEY), 1), (Stake::Credential(SCRIPT), 2)];
    let pairs = legacy.map(|(owner, amount)| Data::constr(0, [owner.to_data(), amount.to_data()]));
    assert_eq!(case.at(V1, &[5]), Data::list(pairs));
    assert_eq!(case.at(V2, &[6]), Pairs::from(legacy).to_data());
    assert_eq!(
        case.at(V3, &[6]),
        Pairs::from([(SCRIPT, 2), (KEY, 1)]).to_data()
    );
    assert_eq!(case.at(V2, &[9, 0, 0]), Stake::Credential(SCRIPT).to_data());
}

#[test]
fn repeated_datums_and_redeemers_collapse_and_the_last_wins() {
    let case = case(|case| {
        let datum = WitnessDatum {
            hash: DatumHash::of(&Data::unit()),
            data: Data::unit(),
        };
        case.witnesses.datums = vec![datum; 2];
        case.redeem(Purpose::Spend, 0, 1);
        case.redeem(Purpose::Spend, 0, 2);
    });
    let purpose = Data::constr(1, [SPENT.to_data()]);
    assert_eq!(case.at(V3, &[9]), Pairs::from([(purpose, 2)]).to_data());
    assert_eq!(
        case.at(V3, &[10]),
        Pairs::from([(DatumHash::of(&Data::unit()), ())]).to_data()
    );
}

#[test]
fn an_output_shows_its_ada_even_if_it_has_none() {
    let zero = Pairs::from([("", Pairs::from([("", 0)]))]).to_data();
    for language in [V1, V2, V3] {
        assert_eq!(case(|_| {}).at(language, &[0, 0, 1, 1]), zero);
    }
}

#[test]
fn an_old_output_is_seen_pruned_and_a_native_script_by_its_original_bytes() {
    let (address, policy) = (
        format!("581d60{}", "01".repeat(28)),
        format!("581c{}", "02".repeat(28)),
    );
    let cbor = format!("a300{address}018205a1{policy}a1400003d8184682009f0400ff");
    let case = case(|case| case.read = Output::from_cbor(&hex::decode(cbor).unwrap()).unwrap());
    assert_eq!(case.at(V2, &[1, 0, 1, 1]), Value::from(5).to_data());
    let hash = ScriptHash(blake2b_224(&[&[0, 0x9f, 4, 0, 0xff]]));
    assert_eq!(case.at(V2, &[1, 0, 1, 3]), Some(hash).to_data());
}

#[test]
fn v1_runs_beside_reference_inputs_and_reference_scripts_without_seeing_them() {
    let carrying = case(|case| {
        case.spent.script = Some(Script::all_of([]));
        case.read.script = Some(Script::all_of([]));
    });
    assert_eq!(carrying.at(V1, &[]), case(|_| {}).at(V1, &[]));
}

#[test]
fn bounds_are_times_from_slot_zero_up_to_the_horizon() {
    let ending = |end| {
        case(|case| {
            case.body.validity = Validity {
                start: Some(Slot(0)),
                end: Some(Slot(end)),
            }
        })
    };
    let bound = |time: Time, inclusive: bool| {
        Data::constr(0, [Data::constr(1, [time.to_data()]), inclusive.to_data()])
    };
    let [start, end] = [0, 129_599 * 20].map(|elapsed| Time::from_secs(1_506_203_091 + elapsed));
    assert_eq!(
        ending(129_599).at(V3, &[7]),
        Data::constr(0, [bound(start, true), bound(end, false)])
    );
    assert_eq!(
        ending(129_600).verdicts(),
        ["TimeTranslationPastHorizon"; 3]
    );
    assert_eq!(
        ending(u64::MAX).verdicts(),
        ["TimeTranslationPastHorizon"; 3]
    );
}

#[test]
fn byron_addresses_and_for_v1_inline_datums_are_refused_anywhere() {
    let places: [fn(&mut Case, Output); 3] = [
        |case, output| case.spent = output,
        |case, output| case.read = output,
        |case, output| case.body.outputs.push(SizedOutput::new(output)),
    ];
    for place in places {
        let inline = case(|case| place(case, Output::to(KEY).datum(())));
        assert_eq!(inline.verdicts(), ["InlineDatumsNotSupported", "ok", "ok"]);
        assert_eq!(
            case(|case| place(case, Output::to(byron()))).verdicts(),
            ["ByronTxOutInContext"; 3]
        );
    }
}

#[test]
fn only_v3_sees_what_conway_added() {
    let ballots = [(ActionId::named("action"), Vote::Yes.into())].into();
    let votes = Votes {
        voter: Voter::DRep(KEY),
        ballots,
    };
    let abstain = Certificate::delegate(KEY, Delegatee::DRep(DRep::Abstain));
    for (case, name) in [
        (
            case(|case| case.body.votes.push(votes)),
            "VotingProceduresFieldNotSupported",
        ),
        (
            case(|case| case.propose(GovAction::Info)),
            "ProposalProceduresFieldNotSupported",
        ),
        (
            case(|case| case.body.donation = 1),
            "TreasuryDonationFieldNotSupported",
        ),
        (
            case(|case| case.body.treasury = Some(0)),
            "CurrentTreasuryFieldNotSupported",
        ),
        (
            case(|case| case.body.certificates.push(abstain)),
            "CertificateNotSupported",
        ),
    ] {
        assert_eq!(case.verdicts(), [name, name, "ok"]);
    }
}

#[test]
fn v3_refuses_an_input_that_is_also_read_from_version_11() {
    let overlap = |protocol| {
        case(|case| (case.protocol, case.body.reference_inputs) = (protocol, vec![SPENT]))
    };
    assert_eq!(overlap(10).verdicts(), ["ok"; 3]);
    assert_eq!(
        overlap(11).verdicts(),
        ["ok", "ok", "ReferenceInputsNotDisjointFromInputs"]
    );
}

#[test]
fn a_stray_redeemer_stops_the_languages_that_see_redeemers() {
    let stray = "RedeemerPointerPointsToNothing";
    for &purpose in Purpose::ALL {
        assert_eq!(
            case(|case| case.redeem(purpose, 1, ())).verdicts(),
            ["ok", stray, stray]
        );
    }
}

#[test]
fn the_datum_leads_before_v3_and_is_part_of_the_context_after() {
    let mut case = case(|case| {
        case.spent = Output::to(SCRIPT).datum_by_hash(1);
        case.redeem(Purpose::Spend, 0, 2);
    });
    let (pointer, data) = (case.witnesses.redeemers[0].pointer, Data::int(1));
    let hash = DatumHash::of(&data);
    let missing = case.with(|all| all.arguments(V3, pointer));
    assert_eq!(missing, Err(ContextError::MissingRequiredDatums(hash)));

    case.witnesses.datums.push(WitnessDatum { hash, data });
    let purpose = Data::constr(1, [LegacyOutRef(SPENT).to_data()]);
    let expected = [
        Data::int(1),
        Data::int(2),
        Data::constr(0, [case.at(V2, &[]), purpose]),
    ];
    assert_eq!(
        case.with(|all| all.arguments(V2, pointer)).unwrap(),
        expected
    );
    let info = Data::constr(1, [SPENT.to_data(), Some(1).to_data()]);
    let expected = [Data::constr(0, [case.at(V3, &[]), Data::int(2), info])];
    assert_eq!(
        case.with(|all| all.arguments(V3, pointer)).unwrap(),
        expected
    );
}

#[test]
fn pointers_count_the_items_that_need_no_script() {
    let hash = ScriptHash([2; 28]);
    let case = case(|case| {
        case.body.inputs = vec![SPENT, READ];
        case.body.mint.add(&Asset::new(hash, "a"), 1);
        case.body.mint.add(&Asset::new(hash, "b"), 1);
        case.body.withdrawals = vec![(SCRIPT.into(), 0), (KEY.into(), 0)];
        let unwitnessed = Certificate::Register {
            credential: SCRIPT,
            deposit: None,
        };
        case.body.certificates = vec![unwitnessed, Certificate::register(SCRIPT)];
        case.propose(GovAction::Info);
        case.propose(GovAction::TreasuryWithdrawals {
            withdrawals: [].into(),
            guardrail: Some(hash),
        });
    });
    let needed = needed_scripts(&case.body, |index| (index == 1).then_some(SCRIPT));
    let pointers: Vec<_> = needed.iter().map(|item| item.pointer.to_string()).collect();
    assert_eq!(
        pointers,
        [
            "spend[1]",
            "withdraw[0]",
            "certify[1]",
            "mint[0]",
            "propose[1]"
        ]
    );
    for item in needed {
        assert_eq!(
            (Subject::at(&case.body, item.pointer), item.hash),
            (Some(item.subject), hash)
        );
    }
}

#[test]
fn ledger_types_read_back_from_data_and_match_the_context() {
    let art = Asset::foreign("gallery", "ART");
    let output = Output::to(SCRIPT).staked(KEY).lovelace(2).token(&art, 3);
    let case = case(|case| case.spent = output.clone());
    assert_eq!(OutRef::from_data(&case.at(V3, &[0, 0, 0])), Ok(SPENT));
    assert_eq!(
        LegacyOutRef::from_data(&case.at(V1, &[0, 0, 0])),
        Ok(LegacyOutRef(SPENT))
    );
    assert!(OutRef::from_data(&LegacyOutRef(SPENT).to_data()).is_err());
    assert_eq!(
        Address::from_data(&case.at(V3, &[0, 0, 1, 0])),
        Ok(output.address)
    );
    assert_eq!(output.value.to_data(), case.at(V3, &[0, 0, 1, 1]));
    assert_eq!(Value::from_data(&output.value.to_data()), Ok(output.value));
    let pointer = Stake::Pointer {
        slot: 1,
        transaction: 2,
        certificate: 3,
    };
    assert_eq!(Stake::from_data(&pointer.to_data()), Ok(pointer));
    assert_eq!(Value::default().to_data(), Data::map([]));
    assert!(Value::from_data(&Pairs::from([("", Pairs::from([("", -1)]))]).to_data()).is_err());
}
