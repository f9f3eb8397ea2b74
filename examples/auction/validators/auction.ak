use ledger.{
  Inline, OutRef, Tx, TxOut, ends_before, lovelace_of, only_output_to, pays,
  quantity_of, signed_by, spent, starts_from, tokens,
}
use terms.{Offer, Sale, state_token_name}

pub type Action {
  Bid(Offer)
  Close
}

/// An English auction. It takes no parameters, so one reference script serves
/// every sale.
validator auction {
  spend(datum: Option<Sale>, action: Action, own: OutRef, tx: Tx) {
    expect Some(sale) = datum
    let before = spent(tx.inputs, own)
    when action is {
      Bid(offer) -> and {
          (quantity_of(before.value, sale.state_policy, state_token_name) == 1)?,
          ends_before(tx.validity, sale.deadline)?,
          signed_by(tx, offer.bidder)?,
          outbids(offer, sale)?,
          refunded(sale, own, tx)?,
          continues(sale, offer, before, tx)?,
        }
      Close -> and {
          starts_from(tx.validity, sale.deadline)?,
          (quantity_of(tx.mint, sale.state_policy, state_token_name) == -1)?,
          lot_delivered(sale, own, tx)?,
          seller_paid(sale, before, own, tx)?,
        }
    }
  }

  else(_) {
    fail
  }
}

fn outbids(offer: Offer, sale: Sale) -> Bool {
  when sale.highest is {
    Some(highest) -> offer.amount > highest.amount
    None -> offer.amount >= sale.reserve
  }
}

/// Whoever was outbid gets their offer back.
fn refunded(sale: Sale, own: OutRef, tx: Tx) -> Bool {
  when sale.highest is {
    Some(Offer { bidder, amount }) ->
      pays(tx, bidder, own, fn(value) { lovelace_of(value) >= amount })
    None -> True
  }
}

/// The auction goes on with the same tokens, and the new offer in place of the
/// old one.
fn continues(sale: Sale, offer: Offer, before: TxOut, tx: Tx) -> Bool {
  let after = only_output_to(tx, before.address)
  let refund = when sale.highest is {
    Some(highest) -> highest.amount
    None -> 0
  }
  and {
    after.datum == Inline(Sale { ..sale, highest: Some(offer) }),
    lovelace_of(after.value) >= lovelace_of(before.value) - refund + offer.amount,
    tokens(after.value) == tokens(before.value),
    after.script == None,
  }
}

/// The lot goes to the winner, or back to the seller if nobody bid.
fn lot_delivered(sale: Sale, own: OutRef, tx: Tx) -> Bool {
  let receiver = when sale.highest is {
    Some(winner) -> winner.bidder
    None -> sale.seller
  }
  let lot = sale.lot
  pays(
    tx,
    receiver,
    own,
    fn(value) { quantity_of(value, lot.policy, lot.name) >= 1 },
  )
}

/// The seller gets all the ada: the deposit and the winning offer.
fn seller_paid(sale: Sale, before: TxOut, own: OutRef, tx: Tx) -> Bool {
  let due = lovelace_of(before.value)
  pays(tx, sale.seller, own, fn(value) { lovelace_of(value) >= due })
}
