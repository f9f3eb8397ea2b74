//! An English auction as a story of several steps, with time, a reference script, and two scripts
//! in one transaction. Run it with
//!
//! ```text
//! cargo test --example auction -- --nocapture
//! ```

use plutus_test::prelude::*;

plutus_test::blueprint!(mod app = "examples/auction/plutus.json");
use app::{Action, Auction, Lot, Offer, Sale, Stage, StateToken};

const DEADLINE: Time = Time::from_secs(3_600);
const DEPOSIT: u64 = ada(3);

fn painting() -> Asset {
    Asset::foreign("gallery", "PAINTING")
}

/// An auction under way, as an off-chain program would keep track of it.
struct Story {
    /// The output that carries the auction's script.
    deployed: Utxo,
    token: StateToken,
    sale: Sale,
    state: Given<Auction>,
    highest: Option<(Key, u64)>,
}

/// The seller mints the state token, and locks it at the auction with the painting.
fn story(env: &mut TestEnvironment) -> Story {
    let deployed = env.deploy(&Auction::new());
    let seller = env.wallet("seller", Value::from(ada(20)).with(painting(), 1));
    let seed = env.ledger().utxos_of(&seller)[0].out_ref();
    let token = StateToken::new(seed, Auction::new().hash());
    let sale = Sale {
        seller: seller.clone().into(),
        lot: Lot {
            policy: painting().policy.into(),
            name: painting().name.into(),
        },
        reserve: ada(10).into(),
        deadline: DEADLINE.into(),
        state_policy: token.hash().into(),
        highest: None,
    };
    let started = env.run(
        Scenario::named("start")
            .paid_by(&seller)
            .signed_by(&seller)
            .input(seed)
            .mint(&token, "AUCTION", 1, Stage::Start)
            .output(state_output(&sale, &token, 0)),
    );
    let state = started.output_at(&Auction::new());
    Story {
        deployed,
        token,
        sale,
        state,
        highest: None,
    }
}

fn state_output(sale: &Sale, token: &StateToken, offered: u64) -> Output {
    let output = Auction::new().output(sale).lovelace(DEPOSIT + offered);
    output
        .token(painting(), 1)
        .token(token.asset("AUCTION"), 1)
        .into()
}

impl Story {
    /// A bid carries the auction on, and refunds whoever it outbids in output 1.
    fn bid(&self, bidder: &Key, amount: u64) -> Scenario {
        let offer = Offer {
            bidder: bidder.into(),
            amount: amount.into(),
        };
        let next = Sale {
            highest: Some(offer.clone()),
            ..self.sale.clone()
        };
        let bid = Scenario::named(&format!("{}'s bid", bidder.name()))
            .paid_by(bidder)
            .signed_by(bidder)
            .reference_input(&self.deployed)
            .spend(&self.state, Action::Bid(offer))
            .output(state_output(&next, &self.token, amount))
            .valid_before(DEADLINE);
        match &self.highest {
            Some((outbid, refund)) => bid.output(self.payment_to(outbid).lovelace(*refund)),
            None => bid,
        }
    }

    fn place_bid(&mut self, env: &mut TestEnvironment, bidder: &Key, amount: u64) -> Outcome {
        let outcome = env.run(self.bid(bidder, amount));
        self.state = outcome.output_at(&Auction::new());
        self.highest = Some((bidder.clone(), amount));
        outcome
    }

    /// Closing runs the auction and the token's policy in one transaction.
    fn close(&self) -> Scenario {
        let (winner, offered) = self.highest.clone().unwrap_or((key("seller"), 0));
        Scenario::named("close")
            .reference_input(&self.deployed)
            .spend(&self.state, Action::Close)
            .mint(&self.token, "AUCTION", -1, Stage::End)
            .output(self.payment_to(&key("seller")).lovelace(DEPOSIT + offered))
            .output(self.payment_to(&winner).token(painting(), 1))
            .valid_from(DEADLINE)
    }

    fn payment_to(&self, payee: &Key) -> Output {
        Output::to(payee).datum(self.state.out_ref())
    }
}

#[scenario]
fn the_highest_bidder_wins(env: &mut TestEnvironment, mut story: Story) {
    let (alice, bob) = (env.wallet("alice", ada(100)), env.wallet("bob", ada(100)));
    let first = story.place_bid(env, &alice, ada(10));

    env.advance(Duration::from_secs(600));
    env.run(story.bid(&bob, ada(10)).expect_failure());
    env.run(
        story
            .bid(&bob, ada(25))
            .but(|s| s.without_output(1))
            .expect_failure(),
    );
    story.place_bid(env, &bob, ada(25));
    env.assert_balance(&alice, ada(100) - first.fee());

    // Until the deadline, the ledger itself refuses a transaction that is valid only from then.
    env.run(story.close().expect_refused(Rule::OutsideValidityInterval));
    env.advance_to(DEADLINE);
    env.run(
        story
            .bid(&alice, ada(30))
            .expect_refused(Rule::OutsideValidityInterval),
    );

    let stolen = |s: Scenario| s.replace_output(1, story.payment_to(&alice).token(painting(), 1));
    env.run(story.close().but(stolen).expect_failure_of(&story.state));
    let closed = env.run(story.close());
    assert_eq!(
        closed.balance_change(key("seller")),
        Delta::gain(DEPOSIT + ada(25))
    );
    assert_eq!(env.ledger().balance(&bob).quantity(painting()), 1);
    assert!(
        env.ledger()
            .utxos_with(story.token.asset("AUCTION"))
            .is_empty()
    );
}

/// A clone is a snapshot, so one set-up can have two futures.
#[scenario]
fn without_bids_the_painting_goes_back(env: &mut TestEnvironment, story: Story) {
    let mut early = env.clone();
    early.run(
        story
            .close()
            .valid_from(early.now())
            .expect_failure_of(&story.state),
    );

    env.advance_to(DEADLINE);
    env.run(story.close());
    assert_eq!(env.ledger().balance(key("seller")).quantity(painting()), 1);
}

fn main() {
    println!("Run this example's tests with `cargo test --example auction`.");
}
