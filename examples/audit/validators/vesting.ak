//// The beneficiary may claim a grant from `unlocks` on.

use ledger.{At, Tx, signed_by, starts_from}

pub type Grant {
  beneficiary: ByteArray,
  unlocks: Int,
}

validator vesting {
  spend(datum: Option<Grant>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(grant) = datum
    signed_by(tx, grant.beneficiary) && starts_from(tx.validity, grant.unlocks)
  }

  else(_) {
    fail
  }
}

/// Flaw: nobody has to sign.
validator vesting_unsigned {
  spend(datum: Option<Grant>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(grant) = datum
    starts_from(tx.validity, grant.unlocks)
  }

  else(_) {
    fail
  }
}

/// Flaw: any signature will do.
validator vesting_any_signer {
  spend(datum: Option<Grant>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(grant) = datum
    tx.signers != [] && starts_from(tx.validity, grant.unlocks)
  }

  else(_) {
    fail
  }
}

/// Flaw: the time is never checked.
validator vesting_untimed {
  spend(datum: Option<Grant>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(grant) = datum
    signed_by(tx, grant.beneficiary)
  }

  else(_) {
    fail
  }
}

/// Flaw: the end of the interval says nothing about how early it is.
validator vesting_wrong_bound {
  spend(datum: Option<Grant>, _redeemer: Void, _own: Data, tx: Tx) {
    expect Some(grant) = datum
    expect At(end) = tx.validity.to.moment
    signed_by(tx, grant.beneficiary) && end > grant.unlocks
  }

  else(_) {
    fail
  }
}
