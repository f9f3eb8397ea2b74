//// Anyone may buy a lot by paying its seller, who may also cancel.

use ledger.{Inline, Key, OutRef, Tx, any, lovelace_of, pays, signed_by}

pub type Lot {
  seller: ByteArray,
  price: Int,
}

pub type Trade {
  Buy
  Cancel
}

fn paid(lot: Lot, own: OutRef, tx: Tx) -> Bool {
  pays(tx, lot.seller, own, fn(value) { lovelace_of(value) >= lot.price })
}

validator sale {
  spend(datum: Option<Lot>, trade: Trade, own: OutRef, tx: Tx) {
    expect Some(lot) = datum
    when trade is {
      Buy -> paid(lot, own, tx)
      Cancel -> signed_by(tx, lot.seller)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: any amount will do.
validator sale_any_amount {
  spend(datum: Option<Lot>, trade: Trade, own: OutRef, tx: Tx) {
    expect Some(lot) = datum
    when trade is {
      Buy -> pays(tx, lot.seller, own, fn(_) { True })
      Cancel -> signed_by(tx, lot.seller)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the price may go to anyone.
validator sale_any_payee {
  spend(datum: Option<Lot>, trade: Trade, own: OutRef, tx: Tx) {
    expect Some(lot) = datum
    when trade is {
      Buy ->
        any(
          tx.outputs,
          fn(out) {
            lovelace_of(out.value) >= lot.price && out.datum == Inline(own)
          },
        )
      Cancel -> signed_by(tx, lot.seller)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the payment does not say which lot it is for.
validator sale_untagged {
  spend(datum: Option<Lot>, trade: Trade, _own: OutRef, tx: Tx) {
    expect Some(lot) = datum
    when trade is {
      Buy ->
        any(
          tx.outputs,
          fn(out) {
            and {
              out.address.payment == Key(lot.seller),
              lovelace_of(out.value) >= lot.price,
            }
          },
        )
      Cancel -> signed_by(tx, lot.seller)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: anyone may cancel, and keep the lot.
validator sale_open_cancel {
  spend(datum: Option<Lot>, trade: Trade, own: OutRef, tx: Tx) {
    expect Some(lot) = datum
    when trade is {
      Buy -> paid(lot, own, tx)
      Cancel -> True
    }
  }

  else(_) {
    fail
  }
}
