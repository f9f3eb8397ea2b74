//! `ticket` is a minting policy: the organizer mints exactly one `TICKET` in a transaction.

use plutus_test::prelude::*;

use crate::app::Ticket;

fn ticket() -> Ticket {
    Ticket::new(key("organizer"))
}

fn mint_one() -> Scenario {
    Scenario::new()
        .mint(&ticket(), "TICKET", 1, ())
        .signed_by(key("organizer"))
}

#[scenario]
fn organizer_mints_one_ticket() -> Scenario {
    mint_one()
}

#[scenario]
fn two_tickets_are_rejected() -> Scenario {
    mint_one()
        .but(|s| s.mint(&ticket(), "TICKET", 1, ()))
        .expect_failure()
}

#[scenario]
fn other_names_are_rejected() -> Scenario {
    mint_one()
        .but(|s| s.mint(&ticket(), "BACKSTAGE", 1, ()))
        .expect_failure()
}

#[scenario]
fn a_ticket_under_another_name_is_rejected() -> Scenario {
    let renamed = |s: Scenario| {
        s.without_mint(ticket().asset("TICKET"))
            .mint(&ticket(), "BACKSTAGE", 1, ())
    };
    mint_one().but(renamed).expect_failure()
}

/// A negative quantity burns. An input that holds the ticket is taken for granted.
#[scenario]
fn burning_is_rejected() -> Scenario {
    let burn = |s: Scenario| {
        s.without_mint(ticket().asset("TICKET"))
            .mint(&ticket(), "TICKET", -1, ())
    };
    mint_one().but(burn).expect_failure()
}

#[scenario]
fn unsigned_mint_is_rejected() -> Scenario {
    mint_one()
        .but(|s| s.without_signer(key("organizer")))
        .expect_failure()
}

#[scenario]
fn stranger_cannot_mint() -> Scenario {
    mint_one()
        .but(|s| {
            s.without_signer(key("organizer"))
                .signed_by(key("stranger"))
        })
        .expect_failure()
}

/// `invoke` runs the policy on exactly this transaction, with no funding and no fee rules.
#[scenario(invoke)]
fn the_policy_alone_accepts_one_ticket() -> Scenario {
    mint_one()
}

#[scenario]
fn the_organizer_keeps_the_ticket(env: &mut TestEnvironment) {
    let organizer = env.wallet("organizer", ada(100));
    env.run(mint_one().paid_by(&organizer));
    assert_eq!(
        env.ledger()
            .balance(&organizer)
            .quantity(ticket().asset("TICKET")),
        1
    );
}
