"""References: paths and templates."""

from dataclasses import dataclass, field

from cutting import DROPPED
from values import Json, Record


@dataclass
class Missing(Exception):
    path: str


@dataclass
class Cut(Exception):
    path: str


@dataclass
class Facts:
    """Where paths start: the values known by one name, and the outputs of steps."""

    roots: dict[str, Json]
    outputs: dict[str, Record] = field(default_factory=dict)

    def find(self, path: str) -> Json:
        value: Json
        match path.split("."):
            case ["steps", step, "output", *segments] if step in self.outputs:
                value, truncated = self.outputs[step]["value"], self.outputs[step].get("truncated", False)
            case [root, *segments] if root in self.roots:
                value, truncated = self.roots[root], False
            case _:
                raise Missing(path)
        for segment in segments:
            if isinstance(value, dict) and segment in value and not (truncated and segment == DROPPED):
                value = value[segment]
            elif isinstance(value, list) and _is_position(segment) and int(segment) < len(value):
                value = value[int(segment)]
            else:
                raise Cut(path) if truncated and _lost_items(value) else Missing(path)
        if truncated and _holds_marker(value):
            raise Cut(path)
        return value

    def fill(self, template: Json) -> Json:
        match template:
            case {"$ref": str(path)}:
                return self.find(path)
            case {"$first": [*earlier, last]}:
                for choice in earlier:
                    try:
                        return self.fill(choice)
                    except Missing:
                        continue
                return self.fill(last)
            case dict():
                return {key: self.fill(template[key]) for key in sorted(template)}
            case list():
                return [self.fill(item) for item in template]
            case _:
                return template


def paths_in(template: Json) -> list[str]:
    match template:
        case {"$ref": str(path)}:
            return [path]
        case _:
            return [path for part in _parts(template) for path in paths_in(part)]


def _parts(value: Json) -> list[Json]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _is_position(segment: str) -> bool:
    return segment.isascii() and segment.isdigit()


def _lost_items(value: Json) -> bool:
    match value:
        case {"$dropped": _} | [*_, {"$dropped": {"reason": "tail"}}]:
            return True
        case _:
            return False


def _holds_marker(value: Json) -> bool:
    return (isinstance(value, dict) and DROPPED in value) or any(map(_holds_marker, _parts(value)))
