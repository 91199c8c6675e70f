"""Scopes: grants, lanes and access."""

from values import Record


def covers(scopes: list[str], name: str) -> bool:
    return any(
        scope in (name, "*") or (scope.endswith(".*") and name.startswith(scope[:-1])) for scope in scopes
    )


def identity(actor: Record) -> Record:
    return {"kind": actor["kind"], "id": actor["id"]}


def grant(held: list[str], declared: list[str]) -> list[str]:
    return sorted(scope for scope in declared if covers(held, scope))


def lane(actor_kind: str, source: str, policy: Record) -> Record:
    name = "interactive" if actor_kind == "user" and source in ("front_door", "api") else "batch"
    return {"lane": name, "limit": policy.get("lane_limits", {}).get(name)}


def access(actor: Record, starter: Record, request: Record) -> Record:
    approvers = request.get("approvers") or {}
    needed = ["approval.decide", request.get("tool"), *approvers.get("scopes", [])]
    return {
        "may_cancel": covers(actor["scopes"], "run.cancel") or identity(actor) == identity(starter),
        "lacks": next((scope for scope in needed if scope and not covers(actor["scopes"], scope)), None),
        "barred": identity(actor) == approvers.get("except"),
        "takes": _verdicts(request),
    }


def _verdicts(request: Record) -> list[str]:
    match request["kind"]:
        case "node" if request.get("editable"):
            return ["approved", "edited", "rejected"]
        case "admission" | "call" | "node":
            return ["approved", "rejected"]
        case "unknown_effect":
            return ["done", "retry", "failed"]
        case _:
            return []
