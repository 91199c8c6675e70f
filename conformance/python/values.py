"""Values: parsing, canonical JSON, equality, time and money."""

import hashlib
import json
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, TypeAlias, TypeGuard

Json: TypeAlias = None | bool | int | float | str | list["Json"] | dict[str, "Json"]
# A mapping whose keys the specification fixes, such as a row or a policy.
Record: TypeAlias = dict[str, Any]

MILLION = 10**6
MAX_U32 = 2**32 - 1


def parse(text: str) -> Any:
    return json.loads(text, parse_int=_integer_or_float)


def _integer_or_float(digits: str) -> int | float:
    return int(digits) if digits != "-0" and -(2**63) <= int(digits) < 2**64 else float(digits)


def is_number(value: Json) -> TypeGuard[int | float]:
    return type(value) in (int, float)


def canonical(value: Json) -> str:
    match value:
        case dict():
            return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in sorted(value)) + "}"
        case list():
            return "[" + ",".join(map(canonical, value)) + "]"
        case float():
            digits = shortest(value)
            return f"{digits:f}" if value == 0 or 1e-5 <= abs(value) < 1e16 else f"{digits:e}"
        case _:
            return json.dumps(value, ensure_ascii=False)


def shortest(number: float) -> Decimal:
    """The fewest digits that read back as the number."""
    return Decimal(repr(number))


def size(value: Json) -> int:
    return len(canonical(value).encode())


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def order(a: Json, b: Json) -> int | None:
    # Python compares an integer with a float exactly.
    return (a > b) - (a < b) if is_number(a) and is_number(b) else None


def equal(a: Json, b: Json) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(equal, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(equal(a[key], b[key]) for key in a)
    return is_number(a) == is_number(b) and a == b


def time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def to_millionths(cents: Json) -> int:
    """Raises ValueError if `cents` is not money."""
    if not is_number(cents) or not 0 <= cents <= 10**9 or shortest(cents) * MILLION % 1:
        raise ValueError("money is from 0 to 10^9 cents, with at most six decimals")
    return int(shortest(cents) * MILLION)


def to_cents(millionths: int) -> int | float:
    return millionths / MILLION if millionths % MILLION else millionths // MILLION
