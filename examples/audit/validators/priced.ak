//// A sale at the price that an oracle publishes. The oracle's output is the one
//// that holds its token.

use ledger.{Inline, OutRef, Tx, TxIn, keep, lovelace_of, pays, quantity_of}

pub type Quote {
  price: Int,
}

fn paid_as_quoted(oracle: TxIn, seller: ByteArray, own: OutRef, tx: Tx) -> Bool {
  expect Inline(datum) = oracle.out.datum
  expect quote: Quote = datum
  pays(tx, seller, own, fn(value) { lovelace_of(value) >= quote.price })
}

validator priced(feed: ByteArray) {
  spend(datum: Option<ByteArray>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(seller) = datum
    expect [oracle] = keep(
      tx.reference_inputs,
      fn(input) { quantity_of(input.out.value, feed, "FEED") == 1 },
    )
    paid_as_quoted(oracle, seller, own, tx)
  }

  else(_) {
    fail
  }
}

/// Flaw: any reference input is believed.
validator priced_any_oracle(_feed: ByteArray) {
  spend(datum: Option<ByteArray>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(seller) = datum
    expect [oracle, ..] = tx.reference_inputs
    paid_as_quoted(oracle, seller, own, tx)
  }

  else(_) {
    fail
  }
}

/// Flaw: with no oracle, nothing is due.
validator priced_optional_oracle(feed: ByteArray) {
  spend(datum: Option<ByteArray>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(seller) = datum
    when
      keep(
        tx.reference_inputs,
        fn(input) { quantity_of(input.out.value, feed, "FEED") == 1 },
      )
    is {
      [oracle, ..] -> paid_as_quoted(oracle, seller, own, tx)
      [] -> True
    }
  }

  else(_) {
    fail
  }
}
