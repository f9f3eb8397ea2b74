//! Traces that together have every kind of step, purpose, language and witness.

use plutus_test::prelude::*;
use plutus_test::tx::{DRep, Delegatee, Metadata, Metadatum, ParamsUpdate};
use plutus_test::types::Slot;

use crate::contracts::*;

pub(super) fn recordings() -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("seed.trace.json");
    let record = |scenario: Scenario| {
        let mut env = TestEnvironment::new();
        env.start_trace();
        env.run(scenario.signed_by(key("owner")));
        env.advance_epochs(8);
        env.write_trace(&path);
        std::fs::read(&path).unwrap()
    };
    let mut traces: Vec<_> = scenarios().into_iter().map(record).collect();
    traces.push(std::fs::read("tests/fixtures/version-1.trace.json").unwrap());
    traces
}

fn scenarios() -> Vec<Scenario> {
    let owned = |name| fixture(name).param(key("owner"));
    let (staking, guardrail) = (owned("staking"), fixture("guardrail").param(ada(100)));
    let to = Delegatee::Both(key("pool").hash(), DRep::Credential(key("drep").into()));
    let grant = GovAction::treasury_withdrawal(key("grantee"), ada(100));
    let update = ParamsUpdate::default().max_tx_size(20_000);
    let anything = |language| uplc(language, "(lam a (lam b (lam c (con unit ()))))");
    let hashed = |language| anything(language).output_without_datum().datum_by_hash(7);
    let unit = uplc(Language::V3, "(lam context (con unit ()))");
    let signers = [Script::signature(key("owner")), Script::valid_from(Slot(0))];
    let native = Script::all_of([Script::at_least(1, signers)]);
    let message = Metadatum::map([("msg", Metadatum::list(["paid"]))]);
    let oracle = Output::to(key("oracle")).datum(listing()).given("oracle");
    let new = Scenario::new;
    vec![
        buy(PRICE).reference_input(&oracle),
        mint_ticket().donation(5).treasury(0),
        new().withdraw(&staking, 9, ()).certify(
            &staking,
            Certificate::delegate(staking.credential(), to),
            (),
        ),
        new().vote(
            &owned("representative"),
            ActionId::named("motion"),
            Vote::Yes,
            (),
        ),
        new().propose(&guardrail, Proposal::new(grant, key("author")), ()),
        new()
            .propose(
                &unit,
                Proposal::new(GovAction::parameter_change(update), key("author")),
                (),
            )
            .certificate(Certificate::register_drep(key("drep")))
            .certificate(Certificate::unregister(key("staker"))),
        new()
            .spend(&hashed(Language::V1).given("old"), ())
            .spend(&hashed(Language::V2).given("newer"), ())
            .certificate(Certificate::register(key("staker")))
            .valid_before(Time::from_secs(60)),
        new()
            .mint(&unit, "UNIT", 1, listing())
            .mint_native(native.clone(), "NATIVE", 2)
            .output(Output::to(key("friend")).reference_script(native.clone()))
            .metadata(Metadata::new().with(674, message)),
    ]
}
