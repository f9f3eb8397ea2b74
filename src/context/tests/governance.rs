//! What V3 sees of votes, proposals and Conway's certificates (`PlutusLedgerApi.V3.Contexts`).

use super::*;

const POOL: KeyHash = KeyHash([0; 28]);

fn constr<const N: usize>(index: u64, fields: [&dyn ToData; N]) -> Data {
    Data::constr(index, fields.map(|field| field.to_data()))
}

fn action(index: u16) -> (ActionId, Data) {
    let tx_id = SPENT.tx_id;
    (ActionId { tx_id, index }, constr(0, [&tx_id, &index]))
}

#[test]
fn proposals_list_credentials_in_the_ledgers_order() {
    let case = case(|case| {
        let withdrawals = [(KEY.into(), 1), (SCRIPT.into(), 2)].into();
        case.propose(GovAction::TreasuryWithdrawals {
            withdrawals,
            guardrail: None,
        });
        case.propose(GovAction::UpdateCommittee {
            parent: None,
            remove: vec![KEY, SCRIPT],
            add: [(KEY, Epoch(1)), (SCRIPT, Epoch(2))].into(),
            threshold: Ratio::new(2, 4),
        });
    });
    let ordered = Pairs::from([(SCRIPT, 2), (KEY, 1)]).to_data();
    assert_eq!(case.at(V3, &[13, 0, 2, 0]), ordered);
    let half = Data::constr(0, [1, 2].map(Data::int));
    let fields = [None::<u8>.to_data(), [SCRIPT, KEY].to_data(), ordered, half];
    assert_eq!(case.at(V3, &[13, 1, 2]), Data::constr(4, fields));
}

#[test]
fn changed_parameters_go_by_number_and_include_cost_models() {
    let update = (ParamsUpdate::new().max_tx_units(Budget { cpu: 2, mem: 1 }))
        .cost_model(V3, &CostModel::new([4, -5]))
        .treasury_cut(Ratio::new(2, 10));
    let models = Pairs::from([(2, vec![4, -5])]).to_data();
    let expected = Pairs::from([(11, (1, 5).to_data()), (18, models), (20, (1, 2).to_data())]);
    let case = case(|case| case.propose(GovAction::parameter_change(update)));
    assert_eq!(case.at(V3, &[13, 0, 2, 1]), expected.to_data());
}

#[test]
fn prices_put_memory_first_and_thresholds_are_lists_of_pairs() {
    let (cpu, mem) = (Ratio::new(1, 3), Ratio::new(0, 7));
    let update = (ParamsUpdate::new().reference_script_fee_per_byte(Ratio::new(30, 2)))
        .pool_voting_thresholds([1, 2, 3, 4, 5].map(|over| Ratio::new(1, over)))
        .prices(Prices { cpu, mem })
        .fee_per_byte(u64::MAX);
    let expected = Pairs::from([
        (0, u64::MAX.to_data()),
        (19, [(0, 1), (1, 3)].to_data()),
        (25, [1, 2, 3, 4, 5].map(|over| (1, over)).to_data()),
        (33, (15, 1).to_data()),
    ]);
    let case = case(|case| case.propose(GovAction::parameter_change(update)));
    assert_eq!(case.at(V3, &[13, 0, 2, 1]), expected.to_data());
}

#[test]
fn proposals_keep_their_order_and_their_purpose_has_the_index() {
    let ((parent, shown), guardrail) = (action(300), SCRIPT.script());
    let (parent, shown) = (Some(parent), Some(shown));
    let (version, anchor) = (
        ProtocolVersion {
            major: 12,
            minor: 1,
        },
        Anchor::default(),
    );
    let rows = [
        (GovAction::Info, constr(6, [])),
        (
            GovAction::NewConstitution {
                parent,
                anchor,
                guardrail,
            },
            constr(5, [&shown, &constr(0, [&guardrail])]),
        ),
        (GovAction::NoConfidence { parent }, constr(3, [&shown])),
        (
            GovAction::HardFork { parent, version },
            constr(1, [&shown, &constr(0, [&12, &1])]),
        ),
    ];
    let case = case(|case| {
        rows.iter()
            .for_each(|(action, _)| case.propose(action.clone()));
        case.body
            .proposals
            .iter_mut()
            .for_each(|proposal| proposal.deposit = Deposit::Of(9));
        case.redeem(Purpose::Propose, 2, ());
    });
    let expected = rows.map(|(_, action)| constr(0, [&9, &KEY, &action]));
    assert_eq!(case.at(V3, &[13]), expected.to_data());
    assert_eq!(case.at(V3, &[9, 0]), constr(5, [&2, &expected[2]]));
}

#[test]
fn voters_go_by_role_with_scripts_first_and_ballots_by_action() {
    let voters = [
        (Voter::Committee(SCRIPT), constr(0, [&SCRIPT])),
        (Voter::Committee(KEY), constr(0, [&KEY])),
        (Voter::DRep(SCRIPT), constr(1, [&SCRIPT])),
        (Voter::DRep(KEY), constr(1, [&KEY])),
        (Voter::Pool(POOL), constr(2, [&POOL])),
    ];
    let case = case(|case| {
        for &(voter, _) in voters.iter().rev() {
            let ballots = [(256, Vote::Abstain), (1, Vote::Yes), (0, Vote::No)]
                .map(|(index, vote)| {
                    (
                        action(index).0,
                        VotingProcedure {
                            vote,
                            anchor: Some(Anchor::default()),
                        },
                    )
                })
                .into();
            case.body.votes.push(Votes { voter, ballots });
        }
        case.redeem(Purpose::Vote, 2, ());
    });
    assert_eq!(case.at(V3, &[9, 0]), constr(4, [&voters[2].1]));
    let ballots =
        [(0, 0), (1, 1), (256, 2)].map(|(index, vote)| (action(index).1, constr(vote, [])));
    let expected = voters.map(|(_, voter)| (voter, Pairs::from(ballots.clone())));
    assert_eq!(case.at(V3, &[12]), Pairs::from(expected).to_data());
}

#[test]
fn conways_certificates_show_their_amounts_even_at_version_9() {
    use Certificate as C;
    let (credential, cold, deposit) = (KEY, SCRIPT, Deposit::Of(9));
    let to = Delegatee::Both(POOL, DRep::Credential(SCRIPT));
    let vote = |drep| C::delegate(KEY, Delegatee::DRep(drep));
    #[rustfmt::skip]
    let rows = [
        (vote(DRep::Abstain), constr(2, [&KEY, &constr(1, [&constr(1, [])])])),
        (vote(DRep::NoConfidence), constr(2, [&KEY, &constr(1, [&constr(2, [])])])),
        (C::RegisterAndDelegate { credential, to, deposit }, constr(3, [&KEY, &constr(2, [&POOL, &constr(0, [&SCRIPT])]), &9])),
        (C::RegisterDRep { credential, deposit, anchor: None }, constr(4, [&KEY, &9])),
        (C::UpdateDRep { credential, anchor: None }, constr(5, [&KEY])),
        (C::UnregisterDRep { credential, refund: deposit }, constr(6, [&KEY, &9])),
        (C::AuthorizeCommitteeHot { cold, hot: KEY }, constr(9, [&SCRIPT, &KEY])),
        (C::ResignCommittee { cold, anchor: None }, constr(10, [&SCRIPT])),
    ];
    let (certificates, expected): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let case = case(|case| (case.protocol, case.body.certificates) = (9, certificates));
    assert_eq!(case.at(V3, &[5]), expected.to_data());
}

#[test]
fn an_empty_treasury_is_shown_and_an_empty_donation_is_not() {
    for (treasury, donation, shown) in [(Some(0), 0, None), (None, 1, Some(1))] {
        let case = case(|case| (case.body.treasury, case.body.donation) = (treasury, donation));
        assert_eq!(case.at(V3, &[14]), treasury.to_data());
        assert_eq!(case.at(V3, &[15]), shown.to_data());
    }
}
