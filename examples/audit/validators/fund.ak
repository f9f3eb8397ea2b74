//// Anyone may add to a fund and leave a short note. A state token marks the
//// real fund, and its datum keeps the total.

use aiken/builtin
use ledger.{
  Inline, OutRef, Tx, TxOut, any, keep, lovelace_of, only_output_to, quantity_of,
  spent, tokens,
}

pub type Tally {
  owner: ByteArray,
  raised: Int,
  note: ByteArray,
}

/// The fund's output, which no other input may share.
fn sole_input(tx: Tx, own: OutRef) -> TxOut {
  let before = spent(tx.inputs, own)
  let holder = before.address.payment
  expect [_] = keep(
    tx.inputs,
    fn(input) { input.out.address.payment == holder },
  )
  before
}

fn tally_of(output: TxOut) -> Tally {
  expect Inline(datum) = output.datum
  expect tally: Tally = datum
  tally
}

fn counted(old: Tally, after: TxOut, gift: Int) -> Bool {
  gift > 0 && tally_of(after).raised == old.raised + gift
}

fn same_owner(old: Tally, after: TxOut) -> Bool {
  tally_of(after).owner == old.owner
}

fn short_note(after: TxOut) -> Bool {
  builtin.length_of_bytearray(tally_of(after).note) <= 32
}

fn funded(before: TxOut, after: TxOut, gift: Int) -> Bool {
  lovelace_of(after.value) >= lovelace_of(before.value) + gift
}

fn same_tokens(before: TxOut, after: TxOut) -> Bool {
  tokens(after.value) == tokens(before.value)
}

validator fund {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the ada is never checked.
validator fund_any_ada {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the state token may leave.
validator fund_any_tokens {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      tokens(after.value) == [] || same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: other tokens may come in.
validator fund_dust {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      keeps_state_token(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

fn keeps_state_token(before: TxOut, after: TxOut) -> Bool {
  expect [Pair(policy, [Pair(name, _)])] = tokens(before.value)
  quantity_of(after.value, policy, name) == 1
}

/// Flaw: the owner may change.
validator fund_any_owner {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the note may be of any length.
validator fund_long_note {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the output may carry a reference script.
validator fund_any_script {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let after = only_output_to(tx, before.address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: only the payment half of the address is compared.
validator fund_any_stake {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    expect [after] = keep(
      tx.outputs,
      fn(out) { out.address.payment == before.address.payment },
    )
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the first output is taken for the fund, wherever it goes.
validator fund_any_address {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    expect [after, ..] = tx.outputs
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the first input is taken for the fund's own.
validator fund_first_input {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let address = sole_input(tx, own).address
    expect [first, ..] = tx.inputs
    let before = first.out
    let after = only_output_to(tx, address)
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      funded(before, after, gift),
      same_tokens(before, after),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the datum and the value may be in different outputs.
validator fund_split {
  spend(datum: Option<Tally>, gift: Int, own: OutRef, tx: Tx) {
    expect Some(old) = datum
    let before = sole_input(tx, own)
    let back = keep(tx.outputs, fn(out) { out.address == before.address })
    expect [after, ..] = back
    and {
      counted(old, after, gift),
      same_owner(old, after),
      short_note(after),
      any(
        back,
        fn(out) { funded(before, out, gift) && same_tokens(before, out) },
      ),
      after.script == None,
    }
  }

  else(_) {
    fail
  }
}
