use ledger.{
  Address, Inline, OutRef, Script, Tx, any, only_output_to, quantity_of,
  signed_by, tokens_of,
}
use terms.{Sale, state_token_name}

pub type Stage {
  Start
  End
}

/// The token that marks one sale at the script `auction`. Minting it spends
/// `seed`, which can happen once, so there is never a second one.
validator state_token(seed: OutRef, auction: ByteArray) {
  mint(stage: Stage, policy: ByteArray, tx: Tx) {
    expect [Pair(name, quantity)] = tokens_of(tx.mint, policy)
    expect name == state_token_name
    when stage is {
      Start -> and {
          (quantity == 1)?,
          any(tx.inputs, fn(input) { input.ref == seed })?,
          opens_sale(auction, policy, tx)?,
        }
      // The token sits at the auction, whose validator decides when it may go.
      End -> (quantity == -1)?
    }
  }

  else(_) {
    fail
  }
}

/// The seller locks the token and the lot at the auction, with no offer yet.
fn opens_sale(auction: ByteArray, policy: ByteArray, tx: Tx) -> Bool {
  let output = only_output_to(tx, Address(Script(auction), None))
  expect Inline(datum) = output.datum
  expect sale: Sale = datum
  and {
    quantity_of(output.value, policy, state_token_name) == 1,
    quantity_of(output.value, sale.lot.policy, sale.lot.name) == 1,
    sale.state_policy == policy,
    sale.highest == None,
    signed_by(tx, sale.seller),
  }
}
