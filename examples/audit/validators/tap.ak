//// Anyone may draw 5 ada from a tap, ten minutes after the last draw.

use ledger.{
  At, Inline, OutRef, Tx, keep, lovelace_of, only_output_to, spent, starts_from,
  tokens,
}

/// One draw is taken, and the datum is stamped with the latest that it can be.
fn drawn(tx: Tx, own: OutRef) -> Bool {
  let before = spent(tx.inputs, own)
  let holder = before.address.payment
  expect [_] = keep(
    tx.inputs,
    fn(input) { input.out.address.payment == holder },
  )
  let after = only_output_to(tx, before.address)
  expect At(end) = tx.validity.to.moment
  and {
    after.datum == Inline(end),
    lovelace_of(after.value) >= lovelace_of(before.value) - 5_000_000,
    tokens(after.value) == [],
    after.script == None,
  }
}

validator tap {
  spend(datum: Option<Int>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(last) = datum
    drawn(tx, own) && starts_from(tx.validity, last + 600_000)
  }

  else(_) {
    fail
  }
}

/// Flaw: nobody has to wait.
validator tap_no_wait {
  spend(_datum: Option<Int>, _redeemer: Void, own: OutRef, tx: Tx) {
    drawn(tx, own)
  }

  else(_) {
    fail
  }
}

/// Anyone may stamp it again. The stamp only has to grow, so nobody is meant to wait.
validator logbook {
  spend(datum: Option<Int>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(last) = datum
    expect At(end) = tx.validity.to.moment
    let before = spent(tx.inputs, own)
    let after = only_output_to(tx, before.address)
    drawn(tx, own) && after.value == before.value && end > last
  }

  else(_) {
    fail
  }
}
