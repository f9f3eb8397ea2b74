//// The owner requests an amount, the guardian approves it, and the owner
//// withdraws it. No more should ever leave than the guardian approved.

use ledger.{
  Inline, OutRef, Tx, keep, lovelace_of, only_output_to, signed_by, spent,
  tokens,
}

/// Both amounts are lovelace, and zero in a vault at rest.
pub type State {
  requested: Int,
  approved: Int,
}

pub type Step {
  /// The owner makes a request, or replaces the open one.
  Request(Int)
  /// The guardian approves the open request.
  Approve
  /// The owner takes the requested amount.
  Withdraw
}

/// Has a planted fault: it asks whether there is an approval, not of how much.
/// That takes four steps to show: request, approve, request more, withdraw.
validator flawed_vault(owner: ByteArray, guardian: ByteArray) {
  spend(datum: Option<State>, step: Step, own: OutRef, tx: Tx) {
    expect Some(state) = datum
    takes_step(owner, guardian, state, step, own, tx, state.approved > 0)
  }

  else(_) {
    fail
  }
}

validator vault(owner: ByteArray, guardian: ByteArray) {
  spend(datum: Option<State>, step: Step, own: OutRef, tx: Tx) {
    expect Some(state) = datum
    let covered = state.approved >= state.requested
    takes_step(owner, guardian, state, step, own, tx, covered)
  }

  else(_) {
    fail
  }
}

fn takes_step(
  owner: ByteArray,
  guardian: ByteArray,
  state: State,
  step: Step,
  own: OutRef,
  tx: Tx,
  is_approved: Bool,
) -> Bool {
  when step is {
    Request(amount) -> and {
        signed_by(tx, owner)?,
        (amount > 0)?,
        continues(State { ..state, requested: amount }, 0, own, tx)?,
      }
    Approve -> and {
        signed_by(tx, guardian)?,
        (state.requested > 0)?,
        continues(State { ..state, approved: state.requested }, 0, own, tx)?,
      }
    Withdraw -> and {
        signed_by(tx, owner)?,
        (state.requested > 0)?,
        is_approved?,
        continues(State { requested: 0, approved: 0 }, state.requested, own, tx)?,
      }
  }
}

/// The vault goes on in state `next`, lighter by at most `taken` lovelace. It
/// is the only vault spent, so that two cannot share one continuing output.
fn continues(next: State, taken: Int, own: OutRef, tx: Tx) -> Bool {
  let before = spent(tx.inputs, own)
  let after = only_output_to(tx, before.address)
  expect [_] = keep(
    tx.inputs,
    fn(input) { input.out.address == before.address },
  )
  and {
    after.datum == Inline(next),
    lovelace_of(after.value) >= lovelace_of(before.value) - taken,
    tokens(after.value) == tokens(before.value),
  }
}
