//! `blueprint!` and the derives.

mod derives;

use plutus_test::prelude::*;

plutus_test::blueprint!(
    mod app = "examples/marketplace/plutus.json",
    traced = "examples/marketplace/plutus-traced.json"
);
plutus_test::blueprint!(mod shapes = "tests/suite/bindings/shapes.json");
plutus_test::blueprint!(mod big = "tests/suite/bindings/shapes.json", integers = big);
plutus_test::blueprint!(mod opshin = "tests/contracts/opshin/plutus.json");

use app::{Action, Listing, Market, Ticket};

fn listing() -> Listing {
    Listing {
        seller: key("seller").into(),
        price: 50_000_000,
        expires: 2_000,
    }
}

#[test]
fn typed_handles_run_scenarios() {
    let lot = Market::new(key("operator")).output(listing()).given("lot");
    let mut env = TestEnvironment::new();
    let delist = Scenario::new().spend(&lot, Action::Delist);
    env.run(delist.clone().expect_failure());
    env.run(
        Scenario::new()
            .spend(&lot, Malformed(Data::int(1)))
            .expect_failure(),
    );
    env.run(delist.signed_by(key("seller")));
    let ticket = Ticket::new(key("organizer"));
    env.run(
        Scenario::new()
            .mint(&ticket, "TICKET", 1, ())
            .signed_by(key("organizer")),
    );
}

#[test]
fn typed_and_loaded_handles_agree() {
    let loaded = Blueprint::load("examples/marketplace/plutus.json").unwrap();
    let market = Market::new(key("operator"));
    assert_eq!(
        market.hash(),
        loaded.validator("market").param(key("operator")).hash()
    );
    assert_eq!(Address::from(&market), market.address());

    let traced = Blueprint::load("examples/marketplace/plutus-traced.json").unwrap();
    let traced = traced.validator("market").param(key("operator")).script();
    assert_eq!(market.validator().traced_script(), Some(traced));
}

#[test]
fn a_blueprint_from_opshin_has_the_declared_hash() {
    opshin::blueprint().verify().unwrap();
    let declared = &opshin::Vesting::new().hash().to_string();
    assert!(opshin::blueprint().interface_json().contains(declared));
}

#[test]
fn clashing_names_and_keywords_become_usable_identifiers() {
    use shapes::{BoxInt, OrderAction, Vault, VaultAction};
    assert_eq!(VaultAction::Close.to_data(), Data::constr(1, []));
    assert_eq!(
        OrderAction::Self_(7).to_data(),
        Data::constr(0, [Data::int(7)])
    );
    assert_eq!(
        OrderAction::_2For1.to_data(),
        Data::constr(4_000_000_000, [])
    );
    assert_eq!(
        BoxInt { item: 1 }.to_data(),
        Data::constr(0, [Data::int(1)])
    );

    let vault = |inner: Option<Vault>| Vault {
        r#type: true,
        owner_key: shapes::PolicyId::from("a"),
        owner_key2: inner.map(Box::new),
        crate_: (1, "text".to_owned()),
        field_4: Pairs::default(),
    };
    let nested = vault(Some(vault(None)));
    assert_eq!(Vault::from_data(&nested.to_data()), Ok(nested));
}

#[test]
fn a_blueprint_without_code_gives_types_alone() {
    let vault = shapes::VaultValidator::new(OutRef::named("seed", 0), 5_000_000_000);
    let error = vault.validator().script().unwrap_err().to_string();
    assert_eq!(
        error,
        "validator vault cannot be used: the blueprint has no `compiledCode` for it"
    );
}

#[test]
fn integers_beyond_i128_need_asking_for() {
    let huge = Int::from(u128::MAX);
    let data = big::BoxInt { item: huge.clone() }.to_data();
    assert_eq!(big::BoxInt::from_data(&data).unwrap().item, huge);
    let error = shapes::BoxInt::from_data(&data).unwrap_err().to_string();
    assert_eq!(
        error,
        format!("at item: expected an integer that fits i128, found {huge}")
    );
}

#[test]
fn ledger_types_convert_to_the_blueprints_own() {
    let out_ref = OutRef::named("seed", 3);
    assert_eq!(shapes::OutputReference::from(out_ref).output_index, 3);
    let address = shapes::Address::from(Address::from(key("payer")).staked(key("staker")));
    assert_eq!(
        address.payment,
        shapes::Credential::Key(key("payer").into())
    );
    assert_eq!(address.stake, Some(key("staker").into()));
}

#[cfg(feature = "proptest")]
mod generated_values {
    use proptest::prelude::{Arbitrary, Strategy, any};
    use proptest::strategy::ValueTree;
    use proptest::test_runner::{TestCaseError, TestError, TestRunner};

    use super::*;

    fn samples<T: Arbitrary>() -> Vec<T> {
        let (mut runner, strategy) = (TestRunner::deterministic(), any::<T>());
        (0..100)
            .map(|_| strategy.new_tree(&mut runner).unwrap().current())
            .collect()
    }

    fn fit_and_round_trip<T: Arbitrary + ToData + FromData + PartialEq>(definition: &str) {
        let schema = shapes::blueprint().definition(definition).unwrap();
        let values = samples::<T>();
        assert!(
            values.iter().any(|value| *value != values[0]),
            "{definition} never varies"
        );
        for value in values {
            assert_eq!(schema.check(&value.to_data()), Ok(()));
            assert_eq!(T::from_data(&value.to_data()), Ok(value));
        }
    }

    #[test]
    fn fit_their_schemas() {
        fit_and_round_trip::<shapes::Vault>("Vault");
        fit_and_round_trip::<big::Vault>("Vault");
        fit_and_round_trip::<shapes::Result>("Result");
        fit_and_round_trip::<shapes::Forest>("Forest");
        fit_and_round_trip::<shapes::Tree>("Tree");
        fit_and_round_trip::<shapes::Limits>("Limits");
        fit_and_round_trip::<shapes::Address>("Address");
    }

    #[test]
    fn reach_their_bounds() {
        let percents: Vec<_> = samples::<shapes::Limits>()
            .iter()
            .map(|one| one.percent)
            .collect();
        assert_eq!(
            (percents.iter().min(), percents.iter().max()),
            (Some(&5), Some(&95))
        );
        assert!(
            samples::<big::BoxInt>()
                .iter()
                .any(|one| one.item.to_i128().is_none())
        );
    }

    #[test]
    fn shrink_to_the_threshold() {
        let result = TestRunner::deterministic().run(&any::<Listing>(), |listing| {
            if listing.price < 50_000_000 {
                Ok(())
            } else {
                Err(TestCaseError::fail("too dear"))
            }
        });
        let Err(TestError::Fail(_, least)) = result else {
            panic!("{result:?}")
        };
        assert_eq!(
            least,
            Listing {
                seller: Bytes::default(),
                price: 50_000_000,
                expires: 0
            }
        );
    }

    #[test]
    fn are_refused_for_a_type_without_any() {
        let result = any::<shapes::Endless>().new_tree(&mut TestRunner::deterministic());
        assert!(result.is_err_and(|reason| reason.message().contains("fits Endless")));
    }
}
