//// Funds that two parties have a claim on.

use ledger.{OutRef, Tx, lovelace_of, pays, signed_by, spent, starts_from}

pub type Deal {
  first: ByteArray,
  second: ByteArray,
  number: Int,
}

/// Both must sign.
validator joint {
  spend(datum: Option<Deal>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(deal) = datum
    signed_by(tx, deal.first) && signed_by(tx, deal.second)
  }

  else(_) {
    fail
  }
}

/// Flaw: either signature will do.
validator joint_either {
  spend(datum: Option<Deal>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(deal) = datum
    signed_by(tx, deal.first) || signed_by(tx, deal.second)
  }

  else(_) {
    fail
  }
}

/// The first may take the funds by paying half to the second.
validator halves {
  spend(datum: Option<Deal>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(deal) = datum
    let half = lovelace_of(spent(tx.inputs, own).value) / 2
    and {
      signed_by(tx, deal.first),
      pays(tx, deal.second, own, fn(paid) { lovelace_of(paid) >= half }),
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: a token amount will do.
validator halves_floor {
  spend(datum: Option<Deal>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(deal) = datum
    and {
      signed_by(tx, deal.first),
      pays(tx, deal.second, own, fn(paid) { lovelace_of(paid) >= 2_000_000 }),
    }
  }

  else(_) {
    fail
  }
}

/// The first may take the funds at any time, and the second from the time `number` on.
validator revocable {
  spend(datum: Option<Deal>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(deal) = datum
    signed_by(tx, deal.first) || and {
      signed_by(tx, deal.second),
      starts_from(tx.validity, deal.number),
    }
  }

  else(_) {
    fail
  }
}
