//// A state token, minted once by spending `seed`, and locked at the script
//// `home`. Whoever holds it may burn it.

use ledger.{OutRef, Script, Tx, any, quantity_of, tokens_of}

pub type Issue {
  Mint
  Burn
}

fn exactly(quantity: Int, policy: ByteArray, tx: Tx) -> Bool {
  tokens_of(tx.mint, policy) == [Pair("BADGE", quantity)]
}

fn spends(seed: OutRef, tx: Tx) -> Bool {
  any(tx.inputs, fn(input) { input.ref == seed })
}

fn locked(home: ByteArray, policy: ByteArray, tx: Tx) -> Bool {
  any(
    tx.outputs,
    fn(out) {
      out.address.payment == Script(home) && quantity_of(
        out.value,
        policy,
        "BADGE",
      ) == 1
    },
  )
}

validator badge(seed: OutRef, home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    when issue is {
      Mint -> and {
          exactly(1, policy, tx),
          spends(seed, tx),
          locked(home, policy, tx),
        }
      Burn -> exactly(-1, policy, tx)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: other names may be minted beside it.
validator badge_any_names(seed: OutRef, home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    when issue is {
      Mint -> and {
          quantity_of(tx.mint, policy, "BADGE") == 1,
          spends(seed, tx),
          locked(home, policy, tx),
        }
      Burn -> exactly(-1, policy, tx)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: more than one may be minted.
validator badge_any_quantity(seed: OutRef, home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    expect [Pair(name, quantity)] = tokens_of(tx.mint, policy)
    when issue is {
      Mint -> and {
          name == "BADGE",
          quantity >= 1,
          spends(seed, tx),
          locked(home, policy, tx),
        }
      Burn -> exactly(-1, policy, tx)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the seed need not be spent, so it can be minted again.
validator badge_unseeded(_seed: OutRef, home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    when issue is {
      Mint -> and {
          exactly(1, policy, tx),
          locked(home, policy, tx),
        }
      Burn -> exactly(-1, policy, tx)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the token may go anywhere.
validator badge_homeless(seed: OutRef, _home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    when issue is {
      Mint -> and {
          exactly(1, policy, tx),
          spends(seed, tx),
        }
      Burn -> exactly(-1, policy, tx)
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: `Burn` does not check that it burns.
validator badge_open_burn(seed: OutRef, home: ByteArray) {
  mint(issue: Issue, policy: ByteArray, tx: Tx) {
    when issue is {
      Mint -> and {
          exactly(1, policy, tx),
          spends(seed, tx),
          locked(home, policy, tx),
        }
      Burn -> True
    }
  }

  else(_) {
    fail
  }
}
