use ledger.{Tx, signed_by, tokens_of}

/// The organizer mints exactly one TICKET in a transaction, and no other name.
validator ticket(organizer: ByteArray) {
  mint(_redeemer: Void, policy: ByteArray, tx: Tx) {
    expect [Pair(name, quantity)] = tokens_of(tx.mint, policy)
    and {
      (name == "TICKET")?,
      (quantity == 1)?,
      signed_by(tx, organizer)?,
    }
  }

  else(_) {
    fail
  }
}
