"""Checks this port against the vectors, and prints a count for each subject. Needs Python 3.11."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import conditions
import cutting
import keys
import money
import rules
import scopes
import transitions
from references import Cut, Facts, Missing
from values import Json, Record, canonical, equal, order, parse, size

VECTORS = Path(__file__).resolve().parent.parent / "vectors"


def canonical_json(given: Record) -> Json:
    value = parse(given["json"])
    return {"canonical": canonical(value), "size": size(value)}


def comparison(given: Record) -> Json:
    a, b = parse(given["a"]), parse(given["b"])
    return {"equal": equal(a, b), "order": order(a, b)}


def bound(given: Record) -> Json:
    value, truncated = cutting.bound(given["value"], given["limit"])
    return {"value": value, "truncated": truncated}


def facts(given: Record) -> Facts:
    return Facts({"input": given["input"]}, given.get("outputs", {}))


def reference(given: Record) -> Json:
    try:
        return {"value": facts(given).fill(given["template"])}
    except Missing as missing:
        return {"missing": missing.path}
    except Cut as cut:
        return {"cut": cut.path}


def condition(given: Record) -> Json:
    try:
        truth = conditions.evaluate(given["condition"], facts(given))
    except Cut as cut:
        return {"cut": cut.path}
    if isinstance(truth, conditions.Mismatch):
        return {"mismatch": truth.path, "wanted": truth.wanted}
    return truth if isinstance(truth, bool) else "unknown"


def ceilings(given: Record) -> Json:
    try:
        found = money.ceilings(given["budget_defaults"], given.get("policy", {}))
    except ValueError:
        return None
    return {"ceilings": found, "deadline": money.deadline(given["started_at"], found["max_run_duration_s"])}


def budget(given: Record) -> Json:
    root_cents = given.get("root_max_cost_cents", given["max_cost_cents"])
    return money.budget(root_cents, given.get("policy", {}), given, given["cents"])


SUBJECTS: dict[str, Callable[[Record], object]] = {
    "canonical-json": canonical_json,
    "comparisons": comparison,
    "transitions": lambda given: transitions.apply(given["row"], given["move"], given["now"], given),
    "lifecycle-rows": transitions.is_readable,
    "start-keys": lambda given: keys.start_key(**given),
    "idempotency-keys": lambda given: keys.idempotency_key(**given),
    "argument-hashes": lambda given: keys.argument_hash(given["tool"], parse(given["arguments"])),
    "event-topics": lambda given: keys.event_topic(given["event_type"], given["keys"], parse(given["data"])),
    "bound": bound,
    "head": lambda given: cutting.head(**given),
    "references": reference,
    "conditions": condition,
    "ceilings": ceilings,
    "budgets": budget,
    "prices": lambda given: money.quote(**given),
    "grants": lambda given: scopes.grant(**given),
    "lanes": lambda given: scopes.lane(**given),
    "access": lambda given: scopes.access(**given),
    "rules": lambda given: rules.decide(given["policy"], given),
}


def passes(subject: str, case: Record) -> bool:
    # As text, 1, 1.0 and true all differ. This is not `canonical`, which is itself under test.
    expected = json.dumps(case["expect"], sort_keys=True)
    try:
        found = json.dumps(SUBJECTS[subject](case["given"]), sort_keys=True)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        found = repr(error)
    if found != expected:
        print(f"FAILED {subject}: {case['name']}\n  expected {expected}\n  found    {found}")
    return found == expected


def main() -> int:
    sound = True
    for subject in SUBJECTS:
        cases = parse((VECTORS / f"{subject}.json").read_text(encoding="utf-8"))["cases"]
        passed = sum(passes(subject, case) for case in cases)
        print(f"{subject:<18}{passed:>4} of {len(cases)}")
        sound &= 0 < passed == len(cases)
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
