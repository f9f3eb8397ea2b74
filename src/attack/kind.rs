//! The attacks' names, and the usual fix for each.

use std::fmt;
use std::str::FromStr;

macro_rules! attacks {
    ($($(#[$doc:meta])* $attack:ident = $name:literal, $fix:literal;)*) => {
        /// A family of variants. It prints and parses in kebab case.
        ///
        /// ```
        /// use plutus_test::attack::Attack;
        ///
        /// assert_eq!("add-dust".parse(), Ok(Attack::AddDust));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Attack {
            $($(#[$doc])* $attack,)*
            /// One of your own, by the name given to
            /// [`attack_with`](crate::scenario::Scenario::attack_with).
            Custom(&'static str),
        }

        impl Attack {
            /// Every built-in attack.
            pub const ALL: &[Self] = &[$(Self::$attack),*];

            /// Its name in reports and text tests.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$attack => $name,)*
                    Self::Custom(name) => name,
                }
            }

            /// The usual fix, in a sentence.
            pub fn fix(self) -> &'static str {
                match self {
                    $(Self::$attack => $fix,)*
                    Self::Custom(_) => "Have the validator check what the variant changes.",
                }
            }
        }
    };
}

attacks! {
    /// A required signer is left out.
    DropSigner = "drop-signer",
        "Require the key among the transaction's signatories.";
    /// The attacker signs in a signer's place, and says so in the redeemer and the new datum.
    ReplaceSigner = "replace-signer",
        "Take the key that must sign from the spent datum or the parameters, and look for that very key.";
    /// A bound of the validity interval is left out.
    DropBound = "drop-bound",
        "Check a deadline against the interval's end and an unlock time against its start, and fail if that bound is infinite.";
    /// The validity interval is stretched across a time in the contract's terms.
    WidenBound = "widen-bound",
        "Check a deadline against the interval's end, and an unlock time against its start.";
    /// The whole interval is moved across a time in the contract's terms.
    MoveInterval = "move-interval",
        "Compare the validity interval with that time.";
    /// A payment is left out.
    RemovePayment = "remove-payment",
        "Require an output that pays that address what it is due.";
    /// A payment is smaller.
    LowerPayment = "lower-payment",
        "Compare the amount paid with what the datum or the parameters say is due.";
    /// A payment goes to the attacker, or is staked by them.
    RedirectPayment = "redirect-payment",
        "Compare the payment's address with the one in the datum or the parameters.";
    /// A token is replaced by one with another policy or another name.
    SwapToken = "swap-token",
        "Check both the policy and the name of the token.";
    /// The continuing output is left out.
    RemoveOutput = "remove-output",
        "Require one output back at the input's own address, and check its value and datum.";
    /// The continuing output is copied, or split into one with the datum and one with the value.
    DuplicateOutput = "duplicate-output",
        "Require exactly one output at the script, and make every check on that same output.";
    /// The continuing output goes to the attacker.
    RedirectOutput = "redirect-output",
        "Compare the continuing output's address with that of the input being spent.";
    /// The continuing output holds less ada.
    TakeAda = "take-ada",
        "Compare the continuing output's ada with the input's, allowing for just what this action may move.";
    /// The continuing output holds less of a token.
    TakeToken = "take-token",
        "Compare the continuing output's tokens with the input's, allowing for just what this action may move.";
    /// The continuing output has another staking credential.
    ChangeStake = "change-stake",
        "Compare whole addresses, not only their payment credentials.";
    /// An output to a script has no datum.
    DropDatum = "drop-datum",
        "Require the output to hold the expected inline datum.";
    /// One field of a new datum is changed.
    ChangeDatum = "change-datum",
        "Build the datum that you expect, and compare the whole of it with the output's.";
    /// The continuing output holds worthless tokens too.
    AddDust = "add-dust",
        "Require exactly the expected tokens in the continuing output, not at least those.";
    /// The new datum is much bigger.
    BloatDatum = "bloat-datum",
        "Bound the size of each field that the submitter chooses, and reject fields that the type does not have.";
    /// The continuing output carries a reference script.
    AttachScript = "attach-script",
        "Require the continuing output to carry no reference script.";
    /// Another token name is minted under the policy.
    MintOtherName = "mint-other-name",
        "Match the whole list of the policy's minted tokens, not one name in it.";
    /// Another quantity is minted or burnt.
    MintOtherQuantity = "mint-other-quantity",
        "Require the exact quantity, with its sign, in the transaction's mint.";
    /// A state token is minted to the attacker.
    RedirectToken = "redirect-token",
        "Have the policy require the token in an output at the script that it marks.";
    /// A one-shot input, or one that shows a token, is left out.
    MissingInput = "missing-input",
        "Require that very input among the transaction's inputs.";
    /// A look-alike is spent in place of such an input.
    ForgedInput = "forged-input",
        "Identify the input by its whole reference, or by the policy and name of its token.";
    /// A second input of the script is served by the same payment.
    DoubleSatisfaction = "double-satisfaction",
        "Tag each payment with the reference of the input that it is for, or allow only one input of the script.";
    /// Another redeemer is used, without what the honest one needs.
    OtherRedeemer = "other-redeemer",
        "Give every redeemer its own checks, and fail on any that is not expected.";
    /// A reference input is left out.
    MissingReference = "missing-reference",
        "Fail if the reference input is not there.";
    /// A reference input is one that the attacker made.
    ForgedReference = "forged-reference",
        "Identify the reference input by the policy and name of its token: anyone can pay to any address.";
    /// A withdrawal is left out, or is from the attacker's account.
    MissingWithdrawal = "missing-withdrawal",
        "Require that very credential among the transaction's withdrawals.";
    /// The inputs or the outputs come in another order.
    Reorder = "reorder",
        "Find the script's own input by its reference: the submitter chooses the order.";
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Takes `add-dust`, `add_dust` and `AddDust` alike.
impl FromStr for Attack {
    type Err = UnknownAttack;

    fn from_str(text: &str) -> Result<Self, UnknownAttack> {
        let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        let wanted = letters(text.trim());
        (Self::ALL.iter().copied())
            .find(|attack| letters(attack.name()) == wanted)
            .ok_or_else(|| UnknownAttack(text.into()))
    }
}

/// A name that is no built-in attack's. Its message lists those that are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownAttack(String);

impl fmt::Display for UnknownAttack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Attack::ALL.iter().map(|attack| attack.name()).collect();
        write!(
            f,
            "there is no attack {:?}; the attacks are {}",
            self.0,
            names.join(", ")
        )
    }
}
