"""Quantities as YuniKorn reads them in its configuration (pkg/common/resources/quantity.go)."""

import re

from .resources import Resources

CPU = "vcore"
MAX_QUANTITY = 2**63 - 1

_DECIMAL = {"k": 10**3, "M": 10**6, "G": 10**9, "T": 10**12, "P": 10**15, "E": 10**18}
_BINARY = {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40, "Pi": 2**50, "Ei": 2**60}
SCALES = {"": 1, "m": 1} | _DECIMAL | _BINARY
_QUANTITY = re.compile(r"\s*([0-9]{1,30})\s*([A-Za-z]*)\s*")
_LARGEST_FIRST = sorted((_DECIMAL | _BINARY).items(), key=lambda unit: -unit[1])


def parse_quantity(kind: str, written: object) -> int:
    """The number that the scheduler interface carries. For vcore that is thousandths of a core."""
    match = _QUANTITY.fullmatch(str(written))
    if kind.lower() == "cpu" and (not match or match[2] == "m"):
        raise ValueError(f"{kind}: {written!r} is not a quantity; did you mean {CPU!r}, as in {CPU}: 500m?")
    if not match or match[2] not in SCALES:
        raise ValueError(
            f"{kind}: {written!r} is not a quantity; write a whole number, 0 or more, with an optional "
            "suffix, such as 3, 2Gi, 1500M or 500m"
        )
    if match[2] == "m" and kind != CPU:
        raise ValueError(f"{kind}: {written!r} has the suffix m, which YuniKorn allows only for {CPU}")
    amount = int(match[1]) * SCALES[match[2]] * (1000 if kind == CPU and match[2] != "m" else 1)
    if amount > MAX_QUANTITY:
        raise ValueError(f"{kind}: {written!r} does not fit in 64 bits")
    return amount


def write_quantity(kind: str, amount: int) -> int | str:
    """The shortest usual spelling that `parse_quantity` reads back as `amount`."""
    if kind == CPU:
        return f"{amount}m" if amount % 1000 else amount // 1000
    if abs(amount) >= 10**6:
        for suffix, scale in _LARGEST_FIRST:
            if amount % scale == 0:
                return f"{amount // scale}{suffix}"
    return amount


def show_resources(amounts: Resources) -> str:
    """For people: "memory 2Gi, vcore 500m"."""
    parts = [f"{kind} {write_quantity(kind, amount)}" for kind, amount in sorted(amounts.items())]
    return ", ".join(parts) or "0"
