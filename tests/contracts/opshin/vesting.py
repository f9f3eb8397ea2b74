"""Funds that vest at a deadline.

From the deadline on, the beneficiary may claim them, paying the benefactor a commission.
Until then, the benefactor may take them back.
"""

from opshin.prelude import *


@dataclass()
class Grant(PlutusData):
    CONSTR_ID = 0
    benefactor: bytes
    beneficiary: bytes
    # In POSIX milliseconds.
    deadline: int
    # In lovelace.
    commission: int


@dataclass()
class Claim(PlutusData):
    CONSTR_ID = 0


@dataclass()
class Revoke(PlutusData):
    CONSTR_ID = 1


def starts_from(validity: POSIXTimeRange, time: int) -> bool:
    start = validity.lower_bound.limit
    if isinstance(start, FinitePOSIXTime):
        return start.time >= time
    return False


def ends_by(validity: POSIXTimeRange, time: int) -> bool:
    end = validity.upper_bound.limit
    if isinstance(end, FinitePOSIXTime):
        return end.time <= time
    return False


def pays(outputs: List[TxOut], key: bytes, lovelace: int) -> bool:
    for output in outputs:
        if output.address.payment_credential == PubKeyCredential(key):
            if output.value[b""][b""] >= lovelace:
                return True
    return False


def validator(context: ScriptContext) -> None:
    grant: Grant = own_datum_unsafe(context)
    action: Union[Claim, Revoke] = context.redeemer
    tx = context.transaction
    if isinstance(action, Claim):
        assert grant.beneficiary in tx.signatories, "the beneficiary has not signed"
        assert starts_from(tx.validity_range, grant.deadline), "too early to claim"
        assert pays(tx.outputs, grant.benefactor, grant.commission), "commission unpaid"
    else:
        assert grant.benefactor in tx.signatories, "the benefactor has not signed"
        assert ends_by(tx.validity_range, grant.deadline), "too late to revoke"
