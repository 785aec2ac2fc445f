"""What a later release must keep of an answer, and what it may change.

Every function yields one line for each promise that `new` breaks. Whatever no rule here frees is
held exactly, but `new` may have more keys.
"""

import base64
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from harness import Json, Session

Faults = Iterator[str]
Point = tuple[float, ...]

# These say how an answer was come by, and may be anything.
FREE = {"expanded", "warnings", "index_note", "path_cache", "flow_cache", "reloads", "queue_depth"}
# Wording, counts and sizes may change, but must still be given where they were.
GIVEN = {"message", "last_error", "version", "queries", "indexed", "bytes"}

# The least and the most that a cost may be, as a share of the pinned one.
SAME_COST = (1 - 1e-6, 1 + 1e-6)
NO_DEARER = (0.75, 1.02)  # A path that is much cheaper has gone through a wall or skipped a price.
NEAR_CHEAPEST = (0.75, 1.1)
ANY_COST = (0.1, 10.0)

SHARED_FIELDS = ("map", "instance", "min_revision", "ignore_patches", "profile")
FLOW_STEPS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]


def same(old: object, new: object, where: str, slack: float = 1e-5) -> Faults:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{where}.{key} is gone"
            elif key == "has":
                yield from (f"{where}: `{item}` is gone" for item in value if item not in new[key])
            elif key in GIVEN or key.endswith("_bytes"):
                if value not in ("", "0", False) and new[key] in ("", "0", False):
                    yield f"{where}.{key} was {value!r}, and is empty"
                if key == "last_error" and new[key] and not value:
                    yield f"{where} no longer loads: {new[key]}"
            elif key not in FREE:
                yield from same(value, new[key], f"{where}.{key}", slack)
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        for i, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from same(before, after, f"{where}[{i}]", slack)
    elif isinstance(old, float) and isinstance(new, int | float):
        if not math.isclose(old, new, rel_tol=1e-7, abs_tol=slack):
            yield f"{where} was {old}, and is {new}"
    elif old != new:
        yield f"{where} was {old!r}, and is {new!r}"


def within(
    old: float, new: float, shares: tuple[float, float], where: str, slack: float = 1e-9
) -> Faults:
    if not old * shares[0] - slack <= new <= old * shares[1] + slack:
        yield f"{where} was {old}, and is {new}"


def without(reply: Json, *keys: str) -> Json:
    return {key: value for key, value in reply.items() if key not in keys}


def points_of(path: Json) -> list[Point]:
    return list(zip(*(path[axis] for axis in "xyz" if path.get(axis)), strict=True))


def length_of(points: list[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


@dataclass
class Judge:
    """Compares answers while `session` is in the state that gave the new one."""

    session: Session

    def step(self, step: Json, old: Json, new: Json) -> Faults:
        if "call" not in step or old["code"] != "OK" or new["code"] != "OK":
            yield from same(old, new, "answer")
            return
        method = step["call"]
        requests = step.get("requests") or [step["request"]]
        olds, news = (answer.get("replies", [answer.get("reply")]) for answer in (old, new))
        if len(olds) != len(news):
            yield f"there were {len(olds)} replies, and are {len(news)}"
            return
        for request, *replies in zip(requests, olds, news, strict=True):
            before, after = (self.session.api.with_defaults(method, reply) for reply in replies)
            yield from self._reply(method.lower(), request, before, after, method)

    def _reply(self, kind: str, request: Json, old: Json, new: Json, where: str) -> Faults:
        rules = {
            "batch": self._batch,
            "stream": self._batch,
            "findpath": self._path,
            "findroute": self._route,
            "getflowfield": self._flow,
            "getmap": self._map,
        }
        if kind in rules and old.get("outcome") == new.get("outcome"):
            yield from rules[kind](request, old, new, where)
        else:
            yield from same(old, new, where, self._slack(request))

    def _has_file(self, request: Json, suffix: str) -> bool:
        return (self.session.folder / "maps" / f"{request.get('map')}{suffix}").exists()

    def _slack(self, request: Json) -> float:
        """How far a point may move: another bake shifts a mesh's edges by a cell or two."""
        return 0.6 if self._has_file(request, ".obj") else 1e-4

    def _batch(self, request: Json, old: Json, new: Json, where: str) -> Faults:
        yield from same(without(old, "answers"), new, where)
        kinds = [[list(answer) for answer in reply["answers"]] for reply in (old, new)]
        if kinds[0] != kinds[1]:
            yield from same(kinds[0], kinds[1], f"{where}.answers")
            return
        for i, [kind] in enumerate(kinds[0]):
            query = request["queries"][i].get(kind, {})
            before, after = old["answers"][i][kind], new["answers"][i][kind]
            yield from self._reply(kind.replace("_", ""), query, before, after, f"{where}[{i}]")

    def _cost_shares(self, request: Json, old: Json) -> tuple[float, float]:
        solver = request.get("solver")
        if solver in ("SOLVER_BFS", "SOLVER_GREEDY") or old["outcome"] == "OUTCOME_LIMIT_REACHED":
            return ANY_COST
        if self._has_file(request, ".obj"):
            return NO_DEARER
        if self._has_file(request, ".navmesh"):
            return SAME_COST if solver == "SOLVER_ASTAR" else NO_DEARER
        # Equally cheap paths on cells need not be equally cheap once they are smoothed.
        if solver == "SOLVER_HPA" or request.get("shape") == "SHAPE_SMOOTH":
            return NEAR_CHEAPEST
        return SAME_COST

    def _path(self, request: Json, old: Json, new: Json, where: str) -> Faults:
        # HPA could always give way to another solver, or not.
        named = request.get("solver", "SOLVER_HPA") != "SOLVER_HPA"
        free = ("cost", "x", "y", "z", "links", *(() if named else ("solver",)))
        yield from same(without(old, *free), new, where)
        shares, slack = self._cost_shares(request, old), self._slack(request)
        yield from within(old["cost"], new["cost"], shares, f"{where}.cost", slack)
        before, after = points_of(old), points_of(new)
        if not before or not after:
            yield from same(before, after, f"{where}.points")
            return

        yield from same(before[0], after[0], f"{where}.start", slack)
        if "range" in request:
            goal = [request["goal"].get(axis, 0) for axis in "xyz"][: len(after[-1])]
            distance, wanted = math.dist(after[-1], goal), request["range"]
            if not wanted.get("min", 0) - slack <= distance <= wanted["max"] + slack:
                yield f"{where} ends out of range, {distance} from the goal"
        elif old["outcome"] != "OUTCOME_LIMIT_REACHED":
            yield from same(before[-1], after[-1], f"{where}.end", slack)
        if shares != ANY_COST:
            ids = [[link["id"] for link in path["links"]] for path in (old, new)]
            yield from same(ids[0], ids[1], f"{where}.links")
        if request.get("solver") == "SOLVER_BFS" and request.get("shape") == "SHAPE_CELLS":
            yield from same(len(before), len(after), f"{where}: the number of cells")
        if not old["z"]:
            yield from self._grid_shape(request, new, where)

        asked = {key: request[key] for key in SHARED_FIELDS if key in request}
        asked |= {key: new[key] for key in ("x", "y", "z", "links")}
        checked = self.session.answer({"call": "CheckPath", "request": asked})
        if not checked.get("reply", {}).get("valid"):
            yield f"{where} cannot be walked: {checked}"

    def _grid_shape(self, request: Json, new: Json, where: str) -> Faults:
        after = points_of(new)
        linked = {link["segment"] for link in new["links"]}
        moves = [
            (abs(a[0] - b[0]), abs(a[1] - b[1]))
            for i, (a, b) in enumerate(pairwise(after))
            if i not in linked
        ]
        shape = request.get("shape")
        if shape != "SHAPE_SMOOTH" and any(dx and dy and dx != dy for dx, dy in moves):
            yield f"{where} has a segment that is neither straight nor diagonal"
        if shape == "SHAPE_CELLS" and len({max(move) for move in moves}) > 1:
            yield f"{where} skips cells"
        # Where the settings price nothing, the points can be held to the cost that is claimed.
        settings = self.session.folder / "maps" / f"{request['map']}.settings.json"
        if self._has_file(request, ".map") and settings.exists():
            if "cost" not in settings.read_text():
                yield from same(new["cost"], length_of(after), f"{where}: cost, by its points,")

    def _route(self, request: Json, old: Json, new: Json, where: str) -> Faults:
        yield from same(without(old, "cost", "length", "legs"), new, where)
        for key in ("cost", "length"):
            yield from within(old[key], new[key], NO_DEARER, f"{where}.{key}")
        # Half a metre, in metres or in degrees.
        slack = 0.5 if self._has_file(request, ".geojson") else 5e-6
        # A shorter route may pass other doors.
        same_way = math.isclose(old["cost"], new["cost"])

        # An equally short one may pass the same door at its other end.
        def doors(leg: Json) -> list[Json]:
            return [
                without(door, "x", "y") | {"on_route": (door["x"], door["y"]) in points_of(leg)}
                for door in leg["doors"]
            ]

        def outline(route: Json) -> list[Json]:
            return [
                without(leg, "x", "y", "length", "doors")
                | {"ends": points_of(leg)[:1] + points_of(leg)[-1:]}
                | {"doors": doors(leg) if same_way else bool(leg["doors"])}
                for leg in route["legs"]
            ]

        yield from same(outline(old), outline(new), f"{where}.legs", slack)
        walked = sum(leg["length"] for leg in new["legs"])
        yield from same(new["length"], walked, f"{where}: length, by its legs,")

    def _flow(self, request: Json, old: Json, new: Json, where: str) -> Faults:
        yield from same(without(old, "directions"), new, where, 1e-3)
        before, after = (base64.b64decode(field["directions"]) for field in (old, new))
        # Any of several equally good steps will do, so long as it leads downhill.
        kinds = [["step" if 1 <= code <= 8 else code for code in way] for way in (before, after)]
        yield from same(kinds[0], kinds[1], f"{where}.directions")
        costs = new["costs"]
        if not costs or len(costs) != len(after):
            return
        width = new["window"]["max"]["x"] - new["window"]["min"]["x"] + 1
        for cell, code in enumerate(after):
            if 1 <= code <= 8:
                dx, dy = FLOW_STEPS[code - 1]
                to = cell + dy * width + dx
                inside = 0 <= cell % width + dx < width and 0 <= to < len(costs)
                if inside and not 0 <= costs[to] < costs[cell]:
                    yield f"{where}.directions[{cell}] does not lead downhill"

    def _map(self, request: Json, old: Json, new: Json, where: str) -> Faults:
        def renumbered(reply: Json) -> Json:
            numbers: dict[int, int] = {0: 0}
            regions = [numbers.setdefault(region, len(numbers)) for region in reply["regions"]]
            return reply | {"regions": regions}

        yield from same(renumbered(old), renumbered(new), where)
