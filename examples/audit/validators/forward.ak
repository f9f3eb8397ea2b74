//// A vault that leaves its checks to a second script, which runs once for the
//// whole transaction because it withdraws from that script's account.

use ledger.{Script, Tx, any, signed_by}

validator warden(keeper: ByteArray) {
  withdraw(_redeemer: Void, _account: Data, tx: Tx) {
    signed_by(tx, keeper)
  }

  else(_) {
    fail
  }
}

validator vault(warden: ByteArray) {
  spend(_datum: Option<Void>, _redeemer: Void, _own: Data, tx: Tx) {
    any(tx.withdrawals, fn(withdrawal) { withdrawal.1st == Script(warden) })
  }

  else(_) {
    fail
  }
}

/// Flaw: the warden need not run.
validator vault_unguarded(_warden: ByteArray) {
  spend(_datum: Option<Void>, _redeemer: Void, _own: Data, _tx: Tx) {
    True
  }

  else(_) {
    fail
  }
}

/// Flaw: any withdrawal is taken for the warden's.
validator vault_any_warden(_warden: ByteArray) {
  spend(_datum: Option<Void>, _redeemer: Void, _own: Data, tx: Tx) {
    tx.withdrawals != []
  }

  else(_) {
    fail
  }
}
