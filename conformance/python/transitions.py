"""The transition table."""

from values import MAX_U32, Record

LIVE = ("queued", "running", "waiting")
# For each move, the statuses that it leaves and the one that it reaches.
MOVES: dict[str, tuple[tuple[str, ...], str | None]] = {
    "admit": (("waiting",), "queued"),
    "claim": (LIVE, "running"),
    "mark_waiting": (LIVE, "waiting"),
    "advance_segment": (("running", "waiting"), None),
    "resume": (("waiting",), "running"),
    "succeed": (("running", "waiting"), "succeeded"),
    "fail": (LIVE, "failed"),
    "cancel": (LIVE, "cancelled"),
}
# The statuses in which a column may be set. All but `waiting_ref_id` then must be.
SET_IN = {
    "waiting_on": ("waiting",),
    "waiting_expires_at": ("waiting",),
    "waiting_ref_id": ("waiting",),
    "result": ("succeeded",),
    "error": ("failed",),
    "cancellation": ("cancelled",),
    "ended_at": ("succeeded", "failed", "cancelled"),
}


def is_readable(row: Record) -> bool:
    present = {column for column in SET_IN if row.get(column) is not None}
    allowed = {column for column, statuses in SET_IN.items() if row["status"] in statuses}
    return allowed - {"waiting_ref_id"} <= present <= allowed


def apply(row: Record, move: str, now: str, keys: Record) -> Record | None:
    sources, target = MOVES[move]
    if row["status"] not in sources:
        return None
    status = target or row["status"]
    new = {column: value for column, value in row.items() if status in SET_IN.get(column, (status,))}
    new["status"] = status
    match move:
        case "claim":
            new.update(started_at=row.get("started_at") or now, resumed_from_wait=False)
        case "mark_waiting":
            new.update({f"waiting_{key}": keys.get(key) for key in ("on", "ref_id", "expires_at")})
        case "advance_segment":
            if keys["from"] != row["segment_index"] or keys["from"] >= MAX_U32:
                return None
            new.update(segment_index=keys["from"] + 1, resumed_from_wait=False)
        case "resume":
            new.update(resumed_from_wait=True)
        case "succeed":
            result = keys["result"]
            new.update(result=result, partial_reason=result.get("partial_reason"), ended_at=now)
        case "fail":
            error = keys["error"]
            new.update(error=error, error_code=error["code"], ended_at=now)
            new.update(partial_reason=error.get("partial_reason"))
        case "cancel":
            new.update(cancellation=keys["cancellation"], ended_at=now)
    return {column: value for column, value in new.items() if value is not None}
