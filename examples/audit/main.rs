//! Flawed validators beside their fixed twins. Each contract has one honest scenario, and no
//! negative test: the attacks find every flaw from it, and nothing in the fixed twin. Run it with
//!
//! ```text
//! cargo test --example audit -- --nocapture
//! ```

mod honest;

use plutus_test::prelude::*;

// The fixed twins. `attacks` is all that a contract's own tests need.

#[scenario(attacks)]
#[case::vesting(honest::claim("vesting"))]
#[case::sale(honest::buy("sale"))]
#[case::book(honest::fill("book"))]
#[case::fund(honest::give("fund"))]
#[case::badge(honest::issue("badge"))]
#[case::priced(honest::buy_as_quoted("priced"))]
#[case::vault(honest::open("vault"))]
#[case::tap(honest::draw("tap", ada(5)))]
#[case::logbook(honest::draw("logbook", 0))]
#[case::swap(honest::reveal("swap"))]
#[case::contest(honest::raise("contest"))]
#[case::joint(honest::agree("joint"))]
#[case::halves(honest::part("halves"))]
#[case::revocable(honest::revoke("revocable"))]
fn fixed(#[case] honest: Scenario) -> Scenario {
    honest
}

// The flawed twins would fail that test. `audit` gives the findings in place of failing on them.

#[scenario]
#[case::missing_signer(honest::claim("vesting_unsigned"), Attack::DropSigner)]
#[case::any_signer(honest::claim("vesting_any_signer"), Attack::ReplaceSigner)]
#[case::missing_deadline(honest::claim("vesting_untimed"), Attack::MoveInterval)]
#[case::wrong_bound(honest::claim("vesting_wrong_bound"), Attack::WidenBound)]
#[case::any_amount(honest::buy("sale_any_amount"), Attack::LowerPayment)]
#[case::any_payee(honest::buy("sale_any_payee"), Attack::RedirectPayment)]
#[case::double_satisfaction(honest::buy("sale_untagged"), Attack::DoubleSatisfaction)]
#[case::unchecked_index(honest::fill("book_any_index"), Attack::DoubleSatisfaction)]
#[case::open_redeemer(honest::buy("sale_open_cancel"), Attack::OtherRedeemer)]
#[case::drained_ada(honest::give("fund_any_ada"), Attack::TakeAda)]
#[case::stolen_state_token(honest::give("fund_any_tokens"), Attack::TakeToken)]
#[case::dust(honest::give("fund_dust"), Attack::AddDust)]
#[case::hijacked_datum(honest::give("fund_any_owner"), Attack::ChangeDatum)]
#[case::unbounded_datum(honest::give("fund_long_note"), Attack::BloatDatum)]
#[case::reference_script(honest::give("fund_any_script"), Attack::AttachScript)]
#[case::staking_credential(honest::give("fund_any_stake"), Attack::ChangeStake)]
#[case::any_address(honest::give("fund_any_address"), Attack::RedirectOutput)]
#[case::input_order(honest::give("fund_first_input"), Attack::Reorder)]
#[case::split_output(honest::give("fund_split"), Attack::DuplicateOutput)]
#[case::other_names(honest::issue("badge_any_names"), Attack::MintOtherName)]
#[case::other_quantity(honest::issue("badge_any_quantity"), Attack::MintOtherQuantity)]
#[case::not_one_shot(honest::issue("badge_unseeded"), Attack::MissingInput)]
#[case::stray_state_token(honest::issue("badge_homeless"), Attack::RedirectToken)]
#[case::burn_that_mints(honest::issue("badge_open_burn"), Attack::OtherRedeemer)]
#[case::forged_oracle(honest::buy_as_quoted("priced_any_oracle"), Attack::ForgedReference)]
#[case::optional_oracle(
    honest::buy_as_quoted("priced_optional_oracle"),
    Attack::MissingReference
)]
#[case::missing_withdrawal(honest::open("vault_unguarded"), Attack::MissingWithdrawal)]
#[case::any_withdrawal(honest::open("vault_any_warden"), Attack::MissingWithdrawal)]
#[case::no_cooldown(honest::draw("tap_no_wait", ada(5)), Attack::MoveInterval)]
#[case::any_secret(honest::reveal("swap_any_secret"), Attack::OtherRedeemer)]
#[case::time_from_the_redeemer(honest::reveal("swap_claimed_time"), Attack::MoveInterval)]
#[case::lower_bid(honest::raise("contest_any_bid"), Attack::TakeAda)]
#[case::skipped_state(honest::raise("contest_any_stage"), Attack::ChangeDatum)]
#[case::one_of_two_signers(honest::agree("joint_either"), Attack::DropSigner)]
#[case::token_payment(honest::part("halves_floor"), Attack::LowerPayment)]
fn flawed(env: &mut TestEnvironment, #[case] honest: Scenario, #[case] flaw: Attack) {
    let audit = env.audit(&honest).unwrap();
    println!("{audit}");
    assert_eq!(
        audit.findings().first().map(|finding| finding.attack()),
        Some(flaw)
    );
}

// A finding that the contract's design accepts is allowed by name, with a reason.

#[scenario(attacks)]
fn a_known_weakness_is_allowed() -> Scenario {
    honest::give("fund_any_stake").allow(Attack::ChangeStake, "the last giver picks the pool")
}

fn main() {
    println!("Run this example's tests with `cargo test --example audit`.");
}
