"""Ceilings, budgets and prices. An amount is in millionths of a cent unless it is named `cents`."""

from datetime import datetime, timedelta

from values import MAX_U32, MILLION, Json, Record, time, to_cents, to_millionths

DEFAULTS = {
    "max_segments": 20,
    "max_agent_turns": 20,
    "max_tool_calls": 1000,
    "max_run_duration_s": 604_800,
    "max_cost_cents": 100,
}
RANGES = {
    "max_segments": (1, MILLION),
    "max_agent_turns": (0, MILLION),
    "max_tool_calls": (0, MILLION),
    "max_run_duration_s": (1, 2_592_000),
}
# The count in a usage that each price of input applies to.
INPUTS = {"input": "input_tokens", "cached_input": "cached_input_tokens", "cache_write": "cache_write_tokens"}


def ceilings(budget_defaults: Record, policy: Record) -> Record:
    """Raises ValueError for an unknown key or a value outside its range."""
    own, caps = DEFAULTS | _checked(budget_defaults), _checked(policy.get("ceilings", {}))
    return {key: min(value, caps.get(key, value)) for key, value in own.items()}


def _checked(written: Record) -> Record:
    if unknown := written.keys() - DEFAULTS.keys():
        raise ValueError(f"no ceiling is named {min(unknown)}")
    checked = {key: value for key, value in written.items() if value is not None}
    for key, value in checked.items():
        if key == "max_cost_cents":
            checked[key] = to_cents(to_millionths(value))
        elif type(value) is not int or not RANGES[key][0] <= value <= RANGES[key][1]:
            raise ValueError(f"{key} is outside its range")
    return checked


def deadline(started_at: str, duration_s: int) -> str:
    return time(datetime.fromisoformat(started_at) + timedelta(seconds=duration_s))


def budget(root_cents: Json, policy: Record, balances: Record, cents: Json) -> Record:
    tree = to_millionths(ceilings({"max_cost_cents": root_cents}, policy)["max_cost_cents"])
    day_cap = policy.get("day_cap_cents")
    limits = {"tree": tree} if day_cap is None else {"tree": tree, "day": to_millionths(day_cap)}
    left = {name: limit - to_millionths(balances[name]["spent"]) for name, limit in limits.items()}
    unspent = min(left.values())
    free = min(left[name] - to_millionths(balances[name]["reserved"]) for name in limits)
    amount = to_millionths(cents)
    return {
        "budget": {"day": None} | {name: to_cents(limit) for name, limit in limits.items()},
        "room": "exhausted" if amount > unspent else "blocked" if amount > free else "enough",
        "unspent": to_cents(max(unspent, 0)),
        "day_is_spent": "day" in left and left["day"] <= 0,
    }


def quote(price: Record, usage: dict[str, int], cents: Json) -> Record:
    rates = {count: to_millionths(price.get(key, price["input"])) for key, count in INPUTS.items()}
    output_rate = to_millionths(price["output"])
    # These three are a million times too large, as a price is for a million tokens.
    inputs = sum(usage.get(count, 0) * rate for count, rate in rates.items())
    worst_inputs = sum(usage.get(count, 0) for count in rates) * max(rates.values())
    output = usage.get("output_tokens", 0) * output_rate
    left = to_millionths(cents) - _round_up(worst_inputs)
    within = min(left * MILLION // output_rate, MAX_U32) if output_rate else MAX_U32
    return {
        "cost": to_cents(_round_up(inputs + output)),
        "worst_case": to_cents(_round_up(worst_inputs + output)),
        "output_within": 0 if left < 0 else within,
    }


def _round_up(scaled: int) -> int:
    return -(-scaled // MILLION)
