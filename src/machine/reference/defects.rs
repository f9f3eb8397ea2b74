//! The runs on which `uplc` 1.1.24 is known to part from the node.

use crate::data::{Data, Token};
use crate::machine::Builtin::{self, *};
use crate::machine::values::data;
use crate::machine::{Event, Observation, Term, Value};
use crate::types::Budget;

/// `uplc` copies `Data` where we share it, so a larger value could exhaust memory.
const DATA_SIZE_LIMIT: i64 = 1 << 20;

/// Why `uplc` would be wrong about this run, if it would.
pub(super) fn find(run: &Observation<'_>) -> Option<String> {
    let Budget { cpu, mem } = run.evaluation.budget;
    if cpu.max(mem) >= 1 << 62 {
        return Some(
            "uplc neither saturates costs nor prices missing parameters as the node does".into(),
        );
    }
    if run.evaluation.result.as_ref().is_ok_and(Term::is_cut) {
        return Some("the result is too large for uplc to build".into());
    }
    let respelled = || {
        run.tree
            .data_spellings()
            .filter(|&cbor| Data::from_cbor(cbor).map_or(true, |data| data.as_cbor() != cbor))
    };
    if respelled().any(|cbor| cbor.windows(3).any(|head| head == [0xd8, 102, 0x9f])) {
        return Some("uplc misreads a constructor written as an indefinite pair".into());
    }
    let has_respelled_data = respelled().next().is_some();
    run.events.iter().find_map(|event| match *event {
        Event::Builtin {
            builtin,
            arguments,
            result,
            cost,
            ..
        } => {
            let defect = match result {
                None => in_failure(builtin, cost),
                Some(result) => in_call(builtin, arguments, result, has_respelled_data),
            };
            defect.map(|defect| format!("uplc's {builtin} {defect}"))
        }
        _ => None,
    })
}

fn in_failure(builtin: Builtin, cost: Budget) -> Option<&'static str> {
    match builtin {
        _ if cost == Budget::default() => {
            Some("does not check its arguments before charging for them")
        }
        WriteBits | BlsG1ScalarMul | BlsG2ScalarMul | VerifyEcdsaSecp256k1Signature => {
            Some("lacks the node's bounds")
        }
        IntegerToByteString | ReplicateByte | ExpModInteger => {
            Some("fails before it is charged for")
        }
        _ => None,
    }
}

fn in_call(
    builtin: Builtin,
    arguments: &[Value<'_>],
    result: Value<'_>,
    has_respelled_data: bool,
) -> Option<&'static str> {
    match builtin {
        ConstrData if u64::try_from(&*arguments[0].to_big_int()?).is_err() => {
            Some("refuses an index outside 64 unsigned bits")
        }
        ConstrData | ListData | MapData
            if data::size(result, DATA_SIZE_LIMIT) > DATA_SIZE_LIMIT =>
        {
            Some("would copy too much")
        }
        SerialiseData if has_respelled_data => Some("keeps an unusual encoding"),
        EqualsData if arguments.iter().any(|&each| has_negative_bignum(each)) => {
            Some("confuses neighbouring integers below -2^64")
        }
        _ => None,
    }
}

fn has_negative_bignum(value: Value<'_>) -> bool {
    let Some(data) = value.to_owned_data() else {
        return false;
    };
    let mut tokens = data.tokens();
    std::iter::from_fn(|| (tokens.position() < data.as_cbor().len()).then(|| tokens.next_token()))
        .any(|token| matches!(token, Token::BigInt(big) if big.sign() == num_bigint::Sign::Minus))
}
