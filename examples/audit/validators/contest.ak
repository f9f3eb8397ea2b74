//// Anyone may raise a contest's stake. The first raise opens it.

use ledger.{
  Inline, OutRef, Tx, keep, lovelace_of, only_output_to, spent, tokens,
}

pub type Stage {
  Waiting
  Open
  Over
}

pub type Standing {
  stage: Stage,
  top: Int,
}

/// The new stage, if the contest goes on with exactly `bid` in it.
fn staked(tx: Tx, own: OutRef, bid: Int) -> Stage {
  let before = spent(tx.inputs, own)
  let holder = before.address.payment
  expect [_] = keep(
    tx.inputs,
    fn(input) { input.out.address.payment == holder },
  )
  let after = only_output_to(tx, before.address)
  expect Inline(datum) = after.datum
  expect new: Standing = datum
  expect and {
      new.top == bid,
      lovelace_of(after.value) == bid,
      tokens(after.value) == [],
      after.script == None,
    }
  new.stage
}

validator contest {
  spend(datum: Option<Standing>, bid: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    old.stage != Over && bid > old.top && staked(tx, own, bid) == Open
  }

  else(_) {
    fail
  }
}

/// Flaw: a lower bid passes, and takes the difference.
validator contest_any_bid {
  spend(datum: Option<Standing>, bid: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    old.stage != Over && staked(tx, own, bid) == Open
  }

  else(_) {
    fail
  }
}

/// Flaw: a bidder may end the contest.
validator contest_any_stage {
  spend(datum: Option<Standing>, bid: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    old.stage != Over && bid > old.top && staked(tx, own, bid) != Waiting
  }

  else(_) {
    fail
  }
}
