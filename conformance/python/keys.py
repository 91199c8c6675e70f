"""Keys and hashes."""

from uuid import UUID, uuid5

from values import Json, canonical, is_number, sha256, shortest


def start_key(source: str, delivery: str) -> str:
    return sha256(f"{source}\0{delivery}")


def idempotency_key(run_id: str, site: str) -> str:
    return str(uuid5(UUID(run_id), site))


def argument_hash(tool: str, arguments: Json) -> str:
    return sha256(f"{tool} {canonical(arguments)}")


def event_topic(event_type: str, keys: list[str], data: dict[str, Json]) -> str | None:
    values: list[Json] = []
    for value in map(data.get, keys):
        if is_number(value):
            values.append([str(int(value)) if value == int(value) else f"{shortest(value):f}"])
        elif isinstance(value, str | bool):
            values.append(value)
        else:
            return None
    return sha256(canonical([event_type, [*keys], values]))
