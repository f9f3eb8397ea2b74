//// An order whose redeemer says where its input and its payment are, to save
//// searching for them.

use ledger.{Inline, Key, OutRef, Tx, TxIn, lovelace_of}

pub type Order {
  maker: ByteArray,
  ask: Int,
}

pub type Fill {
  input: Int,
  output: Int,
}

fn at(items: List<a>, index: Int) -> a {
  expect [item, ..rest] = items
  if index == 0 {
    item
  } else {
    at(rest, index - 1)
  }
}

fn filled(order: Order, input: TxIn, fill: Fill, tx: Tx) -> Bool {
  let payment = at(tx.outputs, fill.output)
  and {
    payment.address.payment == Key(order.maker),
    lovelace_of(payment.value) >= order.ask,
    payment.datum == Inline(input.ref),
  }
}

validator book {
  spend(datum: Option<Order>, fill: Fill, own: OutRef, tx: Tx) {
    expect Some(order) = datum
    let input = at(tx.inputs, fill.input)
    input.ref == own && filled(order, input, fill, tx)
  }

  else(_) {
    fail
  }
}

/// Flaw: the index may point at another order's input.
validator book_any_index {
  spend(datum: Option<Order>, fill: Fill, _own: OutRef, tx: Tx) {
    expect Some(order) = datum
    filled(order, at(tx.inputs, fill.input), fill, tx)
  }

  else(_) {
    fail
  }
}
