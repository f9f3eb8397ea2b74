//// The taker may have the funds before `timeout`, by showing what `image` is
//// the hash of. The maker may have them back at any time.

use aiken/builtin
use ledger.{Tx, ends_before, signed_by}

pub type Swap {
  maker: ByteArray,
  taker: ByteArray,
  image: ByteArray,
  timeout: Int,
}

pub type Reveal {
  secret: ByteArray,
  now: Int,
}

fn opens(terms: Swap, reveal: Reveal) -> Bool {
  builtin.sha2_256(reveal.secret) == terms.image
}

validator swap {
  spend(datum: Option<Swap>, reveal: Reveal, _own: Data, tx: Tx) {
    expect Some(terms) = datum
    signed_by(tx, terms.maker) || and {
      signed_by(tx, terms.taker),
      opens(terms, reveal),
      ends_before(tx.validity, terms.timeout),
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: any secret will do.
validator swap_any_secret {
  spend(datum: Option<Swap>, _reveal: Reveal, _own: Data, tx: Tx) {
    expect Some(terms) = datum
    signed_by(tx, terms.maker) || and {
      signed_by(tx, terms.taker),
      ends_before(tx.validity, terms.timeout),
    }
  }

  else(_) {
    fail
  }
}

/// Flaw: the taker is believed about the time.
validator swap_claimed_time {
  spend(datum: Option<Swap>, reveal: Reveal, _own: Data, tx: Tx) {
    expect Some(terms) = datum
    signed_by(tx, terms.maker) || and {
      signed_by(tx, terms.taker),
      opens(terms, reveal),
      reveal.now < terms.timeout,
    }
  }

  else(_) {
    fail
  }
}
