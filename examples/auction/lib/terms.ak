//// What the auction and its state token both know.

pub const state_token_name: ByteArray = "AUCTION"

/// The token on sale.
pub type Lot {
  policy: ByteArray,
  name: ByteArray,
}

/// An offer, in lovelace.
pub type Offer {
  bidder: ByteArray,
  amount: Int,
}

/// The datum. Its output holds the lot, the state token, the seller's deposit
/// and the highest offer.
pub type Sale {
  seller: ByteArray,
  lot: Lot,
  /// The least first offer. A refund is an output, so keep it above min-ada.
  reserve: Int,
  /// The POSIX millisecond at which bidding stops and closing may start.
  deadline: Int,
  /// The policy of the state token that marks this output as the real auction.
  state_policy: ByteArray,
  highest: Option<Offer>,
}
