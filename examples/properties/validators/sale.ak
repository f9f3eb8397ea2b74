//// Anyone may take the output by paying the seller at least the price.

use ledger.{OutRef, Tx, lovelace_of, pays}

pub type Offer {
  seller: ByteArray,
  price: Int,
}

/// Has a planted fault: `>` turns away a buyer who pays exactly the price.
validator flawed_sale {
  spend(datum: Option<Offer>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(Offer { seller, price }) = datum
    pays(tx, seller, own, fn(value) { lovelace_of(value) > price })
  }

  else(_) {
    fail
  }
}

validator sale {
  spend(datum: Option<Offer>, _redeemer: Void, own: OutRef, tx: Tx) {
    expect Some(Offer { seller, price }) = datum
    pays(tx, seller, own, fn(value) { lovelace_of(value) >= price })
  }

  else(_) {
    fail
  }
}
