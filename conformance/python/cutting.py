"""Cutting to size."""

from values import Json, size

DROPPED = "$dropped"


def marker(reason: str, dropped_bytes: int) -> dict[str, Json]:
    return {DROPPED: {"reason": reason, "bytes": dropped_bytes}}


def bound(value: Json, limit: int) -> tuple[Json, bool]:
    """The value within the limit, and whether it was truncated."""
    if size(value) <= limit:
        return value, False
    if isinstance(value, list):
        kept, tail = _fit(value, [0] * len(value), limit, tail_saves=0)
        return [*kept, tail] if tail else kept, True
    if isinstance(value, dict):
        keys = sorted(value)
        # In a mapping, the tail's marker has no braces of its own.
        kept, tail = _fit([value[key] for key in keys], [size(key) + 1 for key in keys], limit, tail_saves=2)
        return dict(zip(keys, kept)) | tail, True
    return marker("too_large", size(value)), True


def _fit(
    items: list[Json], key_sizes: list[int], limit: int, tail_saves: int
) -> tuple[list[Json], dict[str, Json]]:
    """The items that stay, and the marker for the others, which is empty if all stay."""
    sizes = [size(item) for item in items]
    kept = [marker("too_large", n) if n > limit else item for item, n in zip(items, sizes)]
    # Each item is counted with the comma or the closing bracket after it.
    widths = [key_size + size(item) + 1 for key_size, item in zip(key_sizes, kept)]
    used, dropped = 1 + sum(widths), 0
    total = used
    tail: dict[str, Json] = {}
    while total > limit and kept:
        kept.pop()
        used -= widths.pop()
        dropped += sizes.pop()
        tail = marker("tail", dropped)
        total = used + size(tail) - tail_saves + 1
    return kept, tail


def head(text: str, limit: int) -> str | None:
    whole = text.encode()
    if len(whole) <= limit:
        return None
    note = f"\n[cut here: the whole is {len(whole)} bytes]"
    room = limit - len(note)
    return whole[:room].decode(errors="ignore") + note if room >= 0 else ""
