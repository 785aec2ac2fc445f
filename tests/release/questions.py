"""What a release is asked when it is pinned. Changing this changes no release that already is.

A step must succeed unless its `expect` gives another status or exit code. Pin only the refusals
that are for good: what a map cannot do today, a later release may teach it.
"""

import base64
import shlex
from collections.abc import Iterator
from typing import Any

from harness import Json

Steps = Iterator[Json]
At = tuple[float, ...]

# As `expect`: leave the step out if the release refuses it.
IF_OFFERED = "if offered"

# A settings file beside the last replaces the settings that are baked into it.
BAKES = [("castle", "castle-baked"), ("quay", "quay-baked"), ("quay", "quay-repriced")]

SOLVERS = (
    "DIJKSTRA BFS GREEDY ASTAR JPS JPS_BIT JPS_BIT_PRUNE JPS_BIT_PRE JPS_BIT_PRUNE_PRE INDEX HPA"
)
HEURISTICS = "ZERO MANHATTAN EUCLIDEAN CHEBYSHEV OCTILE"
SHAPES = "CORNERS CELLS SMOOTH COST_ONLY"


def grid_file(*rows: str) -> str:
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def upload(name: str, extension: str, content: str, settings: str = "") -> Json:
    encoded = base64.b64encode(content.encode()).decode()
    return {"map": name, "extension": extension, "content": encoded, "settings": settings}


# Each mixture of an old or new map with old, new or no settings gives another cost.
BEFORE_CRASH = {"zone.map": grid_file("....", ".@@."), "zone.settings.json": '{"moves": 4}\n'}
TWO_NODES = '{"nodes":[{"id":1,"x":0,"y":0},{"id":2,"x":3,"y":1}],"edges":[{"from":1,"to":2}]}\n'
CRASHING_PUTS = {
    "new-settings": upload("zone", "map", grid_file("....", "...."), '{"diagonal_cost": 1.25}\n'),
    "new-kind": upload("zone", "graph.json", TWO_NODES),
}


def at(point: At) -> Json:
    return dict(zip("xyz", point, strict=False))


def box(least: At, most: At) -> Json:
    return {"min": at(least), "max": at(most)}


def call(name: str, method: str, expect: str = "OK", **request: object) -> Json:
    """Tuples among the fields are points."""
    fields = {
        key: at(value) if isinstance(value, tuple) else value for key, value in request.items()
    }
    return {"name": name, "call": method, "request": fields, "expect": expect}


def path(name: str, place: str, start: At, goal: At, **options: Any) -> Json:  # noqa: ANN401
    return call(f"{place} path, {name}", "FindPath", map=place, start=start, goal=goal, **options)


def route(place: str, start: str | Json, goal: str | Json, **options: Any) -> Json:  # noqa: ANN401
    ends = [{"place": end} if isinstance(end, str) else end for end in (start, goal)]
    words = [*ends[0].values(), "to", *ends[1].values(), *options]
    name = f"{place} route, {' '.join(str(word) for word in words if word != 'expect')}"
    return call(name, "FindRoute", map=place, start=ends[0], goal=ends[1], **options)


def run(command: str, **more: object) -> Json:
    return {"name": f"jerboa {command}".strip(), "run": shlex.split(command), **more}


def help_of(*words: str) -> Json:
    return {"name": " ".join(["flags of jerboa", *words]), "help": list(words)}


def serve(folder: str, *flags: str) -> Json:
    return {"name": "serve", "serve": ["--maps", folder, "--listen", "127.0.0.1:0", *flags]}


def stop(*events: str) -> Json:
    return {"name": "stop", "stop": list(events)}


def as_queries(steps: list[Json]) -> list[Json]:
    def field(method: str) -> str:
        return "".join(f"_{c.lower()}" if c.isupper() else c for c in method)[1:]

    return [{field(step["call"]): step["request"]} for step in steps]


def grid_paths() -> Steps:
    trips: list[tuple[str, At, At, list[str]]] = [
        ("keep", (3, 36), (44, 9), ["", "ogre", "rook"]),
        ("keep", (62, 1), (23, 10), [""]),
        ("vale", (2, 40), (93, 12), ["", "giant"]),
        ("vale", (40, 10), (58, 2), ["frog"]),
        ("vale", (2, 4), (93, 38), [""]),
        ("yard", (-7, 19), (13, 19), ["", "rook", "cat", "cart", "frog"]),
    ]
    for place, start, goal, profiles in trips:
        for profile in profiles:
            name = f"{start} to {goal} {profile}".strip()
            mover = {"profile": profile} if profile else {}
            yield path(name, place, start, goal, **mover)
            for solver in SOLVERS.split():
                options = mover | {"solver": f"SOLVER_{solver}", "expect": IF_OFFERED}
                yield path(f"{name} by {solver}", place, start, goal, **options)
            for shape in SHAPES.split():
                yield path(
                    f"{name} as {shape}", place, start, goal, shape=f"SHAPE_{shape}", **mover
                )

    far = ("keep", (3, 36), (44, 9))
    for heuristic in HEURISTICS.split():
        guided: Json = {"solver": "SOLVER_ASTAR", "heuristic": f"HEURISTIC_{heuristic}"}
        yield path(heuristic, *far, **guided, expect=IF_OFFERED)
        yield path(f"{heuristic} rook", *far, **guided, profile="rook")
    yield path("fewest cells", *far, solver="SOLVER_BFS", shape="SHAPE_CELLS")
    yield path("max_cost too low", *far, max_cost=60)
    yield path("max_cost enough", *far, max_cost=71)
    yield path("max_expansions", *far, solver="SOLVER_DIJKSTRA", max_expansions=20)
    yield path("best so far", *far, solver="SOLVER_ASTAR", max_expansions=20, allow_partial=True)
    yield path("other goals", *far, other_goals=[at((60, 38)), at((15, 1)), at((20, 38))])
    yield path("range", *far, range={"max": 6})
    yield path("ring", "keep", (43, 9), (44, 9), range={"min": 3, "max": 4})
    yield path("range in sight", *far, range={"max": 6, "needs_sight": True})
    yield path("going nowhere", "keep", (3, 36), (3, 36))
    yield path("open ground", "keep", (0, 37), (6, 39))
    yield path("start blocked", "keep", (16, 1), (3, 36))
    yield path("goal blocked", "keep", (3, 36), (16, 1))
    yield path("off the map", "keep", (3, 36), (64, 9))
    yield path("too far to snap", "keep", (30, 4), (22, 35), snap_radius=0.5)
    yield path("snapped from a wall", "vale", (0, 29), (20, 29), snap_radius=1.5)
    yield path("partial", "vale", (20, 29), (7, 28), allow_partial=True)
    yield path("against a one-way link", "yard", (13, 19), (-7, 19))
    yield path("back through a link", "yard", (13, 5), (-9, 7))
    yield path("large mover", "yard", (1, 5), (1, 11), profile="ogre")
    yield path("priced by Tiled", "marsh", (0, 0), (7, 3))
    yield path("in chunks", "cellar", (-3.5, -1.5), (-0.5, -1.5))


def grid_queries() -> Steps:
    rays: list[tuple[str, At, At]] = [
        ("keep", (3, 36), (44, 9)),
        ("keep", (0, 0), (63, 0)),
        ("keep", (12, 1), (18, 1)),
        ("keep", (12, 5), (20, 0)),
        ("keep", (16, 1), (20, 1)),
        ("vale", (40, 10), (58, 12)),
        ("vale", (5, 12), (40, 14)),
        ("yard", (1, 9), (13, 9)),
        ("yard", (3, 13), (11, 15)),
    ]
    for place, start, goal in rays:
        ends: Json = {"map": place, "start": start, "goal": goal}
        name = f"{start} to {goal}"
        yield call(f"{place} walk ray, {name}", "Raycast", mode="RAY_MODE_WALK", **ends)
        yield call(f"{place} sight ray, {name}", "Raycast", mode="RAY_MODE_SIGHT", **ends)
        yield call(f"{place} slide, {name}", "Slide", **ends)
    swim: Json = {"map": "vale", "profile": "frog"}
    yield call("frog's ray", "Raycast", start=(40, 10), goal=(58, 12), **swim)
    yield call("frog's slide", "Slide", start=(40, 10), goal=(58, 12), **swim)
    yield call("frog's nearest", "NearestWalkable", point=(53, 12), **swim)
    yield call("frog's random point", "RandomPoint", center=(53, 12), radius=2, seed=5, **swim)
    yield call("frog's path", "CheckPath", x=[40, 58], y=[12, 12], **swim)
    yield call("nearest", "NearestWalkable", map="vale", point=(7, 28), radius=3)
    yield call("nearest, none in radius", "NearestWalkable", map="vale", point=(68, 9), radius=1)
    yield call("nearest, in world units", "NearestWalkable", map="yard", point=(5, 9))
    for seed in range(1, 4):
        for place, center, radius in [
            ("keep", (3, 36), 5),
            ("vale", (2, 40), 0),
            ("yard", (1, 9), 6),
        ]:
            name = f"{place} random point {seed}"
            yield call(name, "RandomPoint", map=place, center=center, radius=radius, seed=seed)
    yield call("random point, from a wall", "RandomPoint", map="keep", center=(16, 1), seed=1)
    yield call("path into a wall", "CheckPath", map="keep", x=[0, 14, 20], y=[1, 1, 1])
    for link in ("standing-stones", "no-such-link"):
        taken = [{"segment": 1, "id": link}]
        yield call(
            f"path by {link}", "CheckPath", map="vale", x=[2, 5, 90], y=[4, 4, 38], links=taken
        )

    for profile in ("", "ogre", "rook", "cat", "cart", "frog"):
        yard: Json = {"map": "yard", "profile": profile}
        yield call(f"yard field {profile}".strip(), "GetFlowField", goals=[at((11, 7))], **yard)
        yield call(f"yard cells {profile}".strip(), "GetMap", regions=True, costs=True, **yard)
    field: Json = {"goals": [at((44, 9)), at((3, 36))], "window": box((30, 26), (41, 35))}
    yield call("keep field", "GetFlowField", map="keep", **field)
    yield call("vale field", "GetFlowField", map="vale", **field)
    yield call(
        "keep field, directions only", "GetFlowField", map="keep", directions_only=True, **field
    )
    yield call("field to a wall", "GetFlowField", map="keep", goals=[at((16, 1))])
    yield call("clipped window", "GetMap", map="keep", window=box((56, 30), (99, 99)), regions=True)
    for place in ("keep", "vale", "castle", "roads", "guildhall"):
        yield call(f"{place} cells", "GetMap", map=place)
    for place in ("marsh", "cellar"):
        yield call(f"{place} cells", "GetMap", map=place, costs=True)
    yield call("marsh cells frog", "GetMap", map="marsh", profile="frog", costs=True)


def meshes() -> Steps:
    yard, gallery, pond = (4, 0, 22), (14, 5, 3.5), (45, 0, 22)
    trips: dict[str, list[tuple[str, At, At, Json]]] = {
        "castle": [
            ("up the ramp", yard, gallery, {}),
            ("down by the jump", gallery, yard, {}),
            ("ogre, who does not jump", gallery, yard, {"profile": "ogre"}),
            ("past the pond", (25, 0, 22), pond, {}),
            ("frog", (25, 0, 22), pond, {"profile": "frog"}),
            ("cost only", yard, gallery, {"shape": "SHAPE_COST_ONLY"}),
            ("smooth", yard, pond, {"shape": "SHAPE_SMOOTH", "heuristic": "HEURISTIC_EUCLIDEAN"}),
            ("range", yard, pond, {"range": {"max": 5}}),
            ("other goals", yard, gallery, {"other_goals": [at((4, 0, 28))]}),
            ("max_cost", yard, gallery, {"max_cost": 20}),
            ("goal in the air", yard, (4, 9, 28), {}),
            ("snapped", yard, (4, 3, 28), {"snap_radius": 4}),
            ("off the map", yard, (500, 0, 22), {}),
        ],
        "quay": [
            ("through mud", (2, 3, 0), (20, 3, 0), {}),
            ("imp", (4, 10, 0), (20, 10, 0), {"profile": "imp"}),
            ("from fire", (4, 10.5, 0), (20, 10, 0), {}),
            ("up the ladder", (20, 6, 0), (33, 6, 4), {}),
            ("down the ladder", (33, 6, 4), (20, 6, 0), {}),
            ("troll", (20, 6, 0), (33, 6, 4), {"profile": "troll"}),
            ("troll, partly", (20, 6, 0), (33, 6, 4), {"profile": "troll", "allow_partial": True}),
        ],
    }
    astar: Json = {"solver": "SOLVER_ASTAR"}
    for level, asked in trips.items():
        for name, start, goal, options in asked:
            yield path(name, level, start, goal, **options)
            yield path(name, f"{level}-baked", start, goal, **options)
            yield path(f"{name} by ASTAR", f"{level}-baked", start, goal, **options, **astar)
    yield path("through mud", "quay-repriced", (2, 3, 0), (20, 3, 0), **astar)
    yield path("through water", "demo-set", (1.5, 0, 0.5), (3.5, 0, 0.5), **astar)
    yield path("fish", "demo-set", (1.5, 0, 0.5), (3.5, 0, 0.5), profile="fish", **astar)
    yield path("by a link", "demo-set", (0.5, 0, 1.4), (3.5, 0, 0.4), **astar)

    for place in ("castle", "castle-baked"):
        for name, goal in [("clear", (4, 0, 4)), ("at a wall", (26, 0, 22))]:
            yield call(f"{place} ray, {name}", "Raycast", map=place, start=yard, goal=goal)
        yield call(f"{place} slide", "Slide", map=place, start=(14, 0, 24), goal=(26, 0, 22))
        yield call(f"{place} nearest", "NearestWalkable", map=place, point=(14, 6, 3.5))
        points: Json = {"x": [14, 16, 26], "y": [0, 0, 0], "z": [24, 22, 22]}
        yield call(f"{place} path into a wall", "CheckPath", map=place, **points)
    for seed in range(1, 4):
        name = f"castle-baked random point {seed}"
        yield call(name, "RandomPoint", map="castle-baked", center=yard, radius=8, seed=seed)


def graphs() -> Steps:
    harbour, keep = (0, 0, 0), (140, 50, 10)
    ways: dict[str, Json] = {
        "plain": {},
        "by ASTAR": {"solver": "SOLVER_ASTAR"},
        "by DIJKSTRA": {"solver": "SOLVER_DIJKSTRA"},
        "cost only": {"shape": "SHAPE_COST_ONLY"},
        "every node": {"shape": "SHAPE_CELLS"},
        "max_cost": {"max_cost": 100},
        "other goals": {"other_goals": [at((55, 70, 12))]},
        "range": {"range": {"max": 30}},
    }
    for name, options in ways.items():
        yield path(name, "roads", harbour, keep, **options)
    yield path("by the portal", "roads", keep, harbour)
    yield path("snapped", "roads", (2, 1, 0), (88, 21, 3), snap_radius=5)
    yield path("there", "tunnels", (0, 0, 0), (30, 4, 0))
    yield path("back", "tunnels", (30, 4, 0), (0, 0, 0))
    yield path("to an island", "tunnels", (0, 0, 0), (90, 0, 90))
    yield path("towards an island", "tunnels", (0, 0, 0), (90, 0, 90), allow_partial=True)
    yield call("roads nearest", "NearestWalkable", map="roads", point=(58, 9, 0))
    yield call("roads random point", "RandomPoint", map="roads", center=harbour, radius=80, seed=2)
    yield call("roads path off the edges", "CheckPath", map="roads", x=[0, 30, 140], y=[0, 10, 50])


def venues() -> Steps:
    yield route("guildhall", "Reception", "Great atlas")
    yield route("guildhall", "Reception", "Great atlas", accessible=True)
    yield route("guildhall", "forge", "COUNCIL ROOM")
    yield route("guildhall", "Tavern", "Kitchen")
    yield route("guildhall", "Kitchen", "Tavern", allow_restricted=True)
    yield route("guildhall", {"floor": "Ground", "x": 12, "y": 9}, {"floor": "1", "x": 25, "y": 9})
    yield route("guildhall", {"floor": "Ground", "x": 13, "y": 3.5}, "Forge")
    yield route("guildhall", "Forge", {"floor": "Ground", "x": 99, "y": 9})
    hall = {"floor": "Ground", "x": 13, "y": 4}
    for goal in ("Shop", "Closet", "Office", "Safe", "Exit", "West window", "East window"):
        yield route("annex", hall, goal)
    yield route("annex", hall, "Office", accessible=True)
    yield route("annex", hall, "Safe", allow_restricted=True)
    yield route("annex", "Exit", hall)
    yield route("annex", "West window", hall)
    yield route("annex", "West window", "East window")
    yield route("annex", "West window", "East window", allow_restricted=True)
    for bundle in ("imdf", "imdf-zipped"):
        yield route(bundle, "Hall", "Tap")
        yield route(bundle, "Tap", "Hall")
    yield route("mvf", "Hall", {"floor": "u", "x": 10.00002, "y": 20.00002})


def one_of_each(**shared: Any) -> list[Json]:  # noqa: ANN401
    """Each kind of query on a grid, by the keep's gate."""
    ends: Json = {"map": "keep", "start": (36, 37), "goal": (36, 27), **shared}
    keep: Json = {"map": "keep", **shared}
    window = box((33, 29), (39, 33))
    return [
        call("path", "FindPath", **ends),
        call("ray", "Raycast", **ends),
        call("slide", "Slide", **ends),
        call("nearest", "NearestWalkable", point=(36, 31.2), **keep),
        call("random point", "RandomPoint", center=(36, 32), radius=2, seed=7, **keep),
        call("check", "CheckPath", x=[36, 36], y=[37, 27], **keep),
        call("field", "GetFlowField", goals=[at((36, 27))], window=window, **keep),
        call("cells", "GetMap", window=window, **keep),
    ]


def instances() -> Steps:
    raid: Json = {"map": "keep", "instance": "raid"}
    gate = {"id": "gate", **box((35, 31), (37, 31))}
    yield call("shut the gate", "SetInstance", revision=5, patches=[gate], idle_seconds=600, **raid)
    yield call("shut it again", "SetInstance", revision=5, patches=[gate], idle_seconds=600, **raid)
    views: dict[str, Json] = {"gate shut": {}, "gate ignored": {"ignore_patches": ["gate"]}}
    for name, shared in views.items():
        for step in one_of_each(instance="raid", min_revision=5, **shared):
            yield step | {"name": f"{name}, {step['name']}"}
    through = ("keep", (36, 37), (36, 27))
    for solver in SOLVERS.split():
        options: Json = {"instance": "raid", "solver": f"SOLVER_{solver}", "expect": IF_OFFERED}
        yield path(f"gate shut, by {solver}", *through, **options)
    added = [
        {"id": "rubble", "min": at((35, 34)), "rows": ["@.@", "@@@"]},
        {"id": "breach", "terrain": ".", **box((30, 31), (31, 31))},
        {"id": "crate", "min": at((30, 33))},
    ]
    yield call("update", "UpdateInstance", revision=6, remove=["gate", "none"], add=added, **raid)
    yield path("by the breach", *through, instance="raid", min_revision=6)
    yield path("by the breach, ogre", *through, instance="raid", profile="ogre")
    yield call("patched cells", "GetMap", window=box((28, 29), (39, 36)), **raid)
    behind, unknown = "FAILED_PRECONDITION", "NOT_FOUND"
    yield path("a revision to come", *through, instance="raid", min_revision=7, expect=behind)
    yield call("skip a revision", "UpdateInstance", behind, revision=9, **raid)
    yield call("go back a revision", "SetInstance", behind, revision=2, **raid)
    yield call("other content", "SetInstance", behind, revision=6, patches=[gate], **raid)
    nameless = [box((1, 1), (2, 2))]
    yield call(
        "a patch with no id", "UpdateInstance", "INVALID_ARGUMENT", revision=7, add=nameless, **raid
    )
    yield call("delete", "DeleteInstance", **raid)
    yield call("delete again", "DeleteInstance", unknown, **raid)
    yield call("update what is gone", "UpdateInstance", unknown, revision=7, **raid)
    yield path("in what is gone", *through, instance="raid", expect=unknown)

    inside: Json = {"instance": "shut", "min_revision": 1}
    astar: Json = inside | {"solver": "SOLVER_ASTAR"}
    shut = [
        ("gate", path("gate shut", "castle", (14, 0, 15), (26, 0, 15), **inside)),
        ("leap", path("no jump", "castle-baked", (14, 5, 3.5), (4, 0, 22), **astar)),
        ("gate", path("gate shut", "castle-baked", (14, 0, 15), (26, 0, 15), **astar)),
        ("boom", path("boom shut", "quay-baked", (2, 3, 0), (21, 3, 0), **astar)),
        ("grate", path("grate shut", "demo-set", (3.5, 0, 0.5), (0.5, 0, 1.5), **astar)),
        ("drawbridge", path("edge shut", "roads", (0, 0, 0), (140, 50, 10), **inside)),
        ("hatch", path("node shut", "tunnels", (0, 0, 0), (30, 4, 0), **inside)),
        ("forge-door", route("guildhall", "Reception", "Forge", **inside)),
        ("Lift", route("guildhall", "Tavern", "Library", accessible=True, **inside)),
        ("forge-door", route("guildhall", "Tavern", "Forge", ignore_patches=["p"], **inside)),
    ]
    for revision, (feature, step) in enumerate(shut, 1):
        there: Json = {"map": step["request"]["map"], "instance": "shut", "revision": revision}
        patches = [{"id": "p", "feature": feature}]
        yield call(f"shut {feature}, {revision}", "SetInstance", patches=patches, **there)
        yield step
    barricade = [{"id": "p", **box((20, 0, 12), (21, 3, 18))}]
    yield call("barricade", "SetInstance", map="castle-baked", instance="box", patches=barricade)
    yield path("barricaded", "castle-baked", (4, 0, 15), (45, 0, 15), instance="box")


def errors() -> list[Json]:
    bad, unknown = "INVALID_ARGUMENT", "NOT_FOUND"
    trip = ((3, 36), (44, 9))
    return [
        path("no such map", "nowhere", *trip, expect=unknown),
        path("no such profile", "keep", *trip, profile="dragon", expect=unknown),
        path("no such instance", "keep", *trip, instance="none", expect=unknown),
        path("negative radius", "keep", *trip, snap_radius=-1, expect=bad),
        path("range inside out", "keep", *trip, range={"min": 5, "max": 1}, expect=bad),
        path("jump points", "roads", *trip, solver="SOLVER_JPS", expect=bad),
        call("no goal", "FindPath", bad, map="keep", start=(3, 36)),
        call("not a number", "Raycast", bad, map="keep", start={"x": "NaN"}, goal=(1, 1)),
        call("uneven columns", "CheckPath", bad, map="keep", x=[1, 2], y=[1]),
        call("field with no goal", "GetFlowField", bad, map="keep"),
        route("guildhall", "Reception", "Dungeon", expect=unknown),
        route("guildhall", {"floor": "Attic", "x": 1, "y": 1}, "Forge", expect=unknown),
    ]


def batches() -> Steps:
    good = as_queries([*one_of_each(), route("guildhall", "Reception", "Forge")])
    mixed = [good[0], *as_queries(errors()), {}, good[1]]
    yield call("batch of each kind", "Batch", queries=good)
    yield call("batch with errors", "Batch", queries=mixed)
    yield call("empty batch", "Batch")
    requests = [{"id": 1, "queries": good}, {"id": 2}, {"id": 2**40, "queries": mixed}]
    yield {"name": "stream", "call": "Stream", "requests": requests}


def admin() -> Steps:
    put = upload("new/cave", "map", grid_file("...", ".@.", "..."), '{"moves": 4}')
    yield call("list", "ListMaps")
    yield call("put", "PutMap", **put)
    yield path("as put", "new/cave", (0, 0), (2, 2))
    yield call("put a torn map", "PutMap", "INVALID_ARGUMENT", **upload("new/cave", "map", "type"))
    yield call("put a hidden map", "PutMap", "INVALID_ARGUMENT", **put | {"map": ".cave"})
    yield {"name": "what was put", "list": "maps/new"}
    yield call("replace", "PutMap", **upload("new/cave", "graph.json", TWO_NODES))
    yield {"name": "what replaced it", "list": "maps/new"}
    yield call("delete the map", "DeleteMap", map="new/cave")
    yield call("delete the map again", "DeleteMap", "NOT_FOUND", map="new/cave")
    yield call("stats", "GetStats")


def queries() -> Steps:
    flags = "--http 127.0.0.1:0 --workers 2 --index eager --slow-query-ms 0.000001"
    yield serve("maps", *flags.split())
    for part in (
        grid_paths,
        grid_queries,
        meshes,
        graphs,
        venues,
        instances,
        errors,
        batches,
        admin,
    ):
        yield from part()
    yield {"name": "metrics", "get": "/metrics"}
    yield {"name": "health", "get": "/healthz"}
    yield stop(
        "serving", "draining", "stopped", "map_loaded", "map_failed", "map_removed", "slow_query"
    )


def commands() -> Steps:
    yield serve("maps", "--index", "off")
    yield help_of()
    yield run("--version", text=r"^jerboa (?=\d+\.\d+\.\d+$)")
    for usage in (
        "",
        "nonsense",
        "path",
        "path maps/keep.map 1,1 2,2 --solver nonsense",
        "serve --workers -1",
    ):
        yield run(usage, expect=2)
    for error in (
        "path none.map 1,1 2,2",
        "maps check maps/torn.map",
        "route maps/annex.geojson Shop Nowhere",
    ):
        yield run(error, expect=1)

    keep = "path maps/keep.map 3,36 44,9"
    request = """'{"start":{"x":3,"y":36},"goal":{"x":44,"y":9},"profile":"rook"}'"""
    for command in (
        keep,
        f"{keep} --solver astar --heuristic octile --shape cost-only --max-cells 2560",
        f"{keep} --profile ogre --index",
        f"{keep} --settings rook.json",
        f"{keep} --max-cost 60",
        f"{keep} --solver dijkstra --max-expansions 5",
        f"{keep} --other-goal 60,38 --other-goal 20,38",
        f"{keep} --range 2,6 --needs-sight",
        f"{keep} --patches @gate.json",
        f"{keep} --patches @gate.json --ignore-patch gate",
        f"path maps/keep.map --request {request}",
        "path maps/vale.map 0,29 20,29 --snap-radius 1.5",
        "path maps/vale.map 20,29 7,28 --allow-partial",
        "path maps/castle-baked.navmesh 14,5,3.5 4,0,22 --solver astar",
        "path maps/roads.graph.json 140,50,10 0,0,0",
    ):
        yield run(f"{command} --json", json=["outcome", "cost", "goal_index", "map_version"])
    yield run(f"{keep} --max-cells 100", expect=1)
    lines = r"^[a-z][a-z _-]*[a-z](, cost [\d.]+)?|^\d.*"
    yield run("path maps/vale.map 2,4 93,38 --png path.png", text=lines, writes="path.png")
    yield run("path maps/keep.map 3,36 16,1", text=lines)

    hall = "route maps/guildhall.geojson Reception 'Great atlas'"
    legs = ["outcome", "legs[].floor_name", "legs[].exit.kind"]
    for options in (
        "",
        "--accessible",
        "--shut stairs-door-0 --allow-restricted",
        "--settings steep.json --max-cells 9999",
    ):
        yield run(f"{hall} {options} --json".replace("  ", " "), json=legs)
    lines = r"^found, (?=[\d.]+ m, cost [\d.]+$)|^floor \w+:|\b(start|arrive|(take|leave) .*)$"
    yield run(f"{hall} --accessible --png route.png", text=lines, writes="route.png")
    yield run(
        f"{hall} --geojson -", json=["type", "units", "outcome", "features[].properties.role"]
    )

    listed = [f"maps[].{key}" for key in ("name", "map_version", "kind", "width", "profiles")]
    yield run("maps check maps --json", json=listed, expect=1, incidental=r"maps\[\].warnings\[")
    yield run("maps check maps/keep.map --strict --png map.png", writes="map.png")
    yield run("maps check maps/keep.map --settings rook.json --max-cells 2560 --json", json=listed)
    yield run("maps check maps/tunnels.graph.json --strict", expect=1)
    yield run("maps bake maps/quay.obj -o a.navmesh --max-cells 99999", writes="a.navmesh")
    yield run(
        "maps bake maps/castle.obj --output b.navmesh --settings maps/castle.settings.json",
        writes="b.navmesh",
    )
    yield run("maps check a.navmesh b.navmesh --json", json=["maps[].kind", "maps[].profiles"])

    server = "--server $SERVER --timeout 60"
    yield run(
        f"maps put maps/keep.map --name copy --settings rook.json {server} --json",
        json=["map_version"],
    )
    yield run(
        "maps list --json",
        json=listed,
        env={"JERBOA_SERVER": "$SERVER"},
        incidental=r"maps\[\].warnings\[",
    )
    yield run(f"maps delete copy {server} --json", json=[])
    yield run(f"maps delete copy {server}", expect=1)

    counts = [f"[].{key}" for key in ("map", "solver", "threads", "solved", "wrong", "mean_length")]
    bench = "bench maps/keep.map keep.scen"
    yield run(
        f"{bench} --solver astar,index --threads 2 --repeat 2 --json", json=counts[:3] + counts[4:]
    )
    yield run(f"{bench} --limit 1 --min-length 10 --max-length 99 --json", json=counts)
    yield run(f"{bench} --chart times.svg", writes="times.svg")
    yield run(f"{bench} --peer ./none --peer-timeout 1", expect=1)
    yield run("bench maps/keep.map wrong.scen", expect=1)

    report: Json = {"incidental": r"outcomes\.(?!found)"}
    report["json"] = [
        "map",
        "npcs",
        "ticks",
        "errors",
        "wall_violations",
        "bad_paths",
        "doors_intact",
    ]
    swarm = "swarm --npcs 50 --seconds 1 --seed 3 --lockstep --timeout 30 --json"
    yield run(f"{swarm} --server $SERVER --map keep --png swarm.png", writes="swarm.png", **report)
    yield run(f"{swarm} --map maps/keep.map --reload-at 0.2 --restart-at 0.6", **report)
    yield stop()


def settings() -> Steps:
    """A flag outranks the environment, which outranks the file."""
    environment = {"JERBOA_WORKERS": "2", "JERBOA_MAX_BATCH": "2"}
    flags = ["--config", "serve.conf", "--workers", "3"]
    yield {"name": "serve", "serve": flags, "env": environment, "tls": True}
    user, operator, full = (
        {"token": "for-players"},
        {"token": "for-operators"},
        "RESOURCE_EXHAUSTED",
    )
    trip = ("keep", (3, 36), (44, 9))
    yield call("stats", "GetStats") | operator
    yield call("stats for a player", "GetStats", "PERMISSION_DENIED") | user
    yield path("no token", *trip, expect="UNAUTHENTICATED")
    yield path("a player's token", *trip, shape="SHAPE_COST_ONLY") | user
    yield path("no index", *trip, solver="SOLVER_INDEX", expect="FAILED_PRECONDITION") | user
    yield path("long request", *trip, other_goals=[at((1, 1))] * 99, expect=full) | user
    yield call("long reply", "GetFlowField", full, map="keep", goals=[at((0, 0))]) | user
    ray = as_queries(one_of_each()[1:2])
    yield call("batch at the limit", "Batch", queries=ray * 2) | user
    yield call("batch past the limit", "Batch", full, queries=ray * 3) | user
    requests = [{"id": 1, "queries": ray * 3}, {"id": 2, "queries": ray}]
    yield {"name": "stream past the limit", "call": "Stream", "requests": requests} | user
    crates = [{"id": str(x), "min": at((x, 0))} for x in range(3)]
    yield (
        call("too many patches", "SetInstance", full, map="keep", instance="a", patches=crates)
        | user
    )
    yield call("one instance", "SetInstance", map="keep", instance="a", patches=crates[:2]) | user
    yield call("too many instances", "SetInstance", full, map="keep", instance="b") | user
    yield stop()


def security() -> Steps:
    certificates = "--tls-cert cert.pem --tls-key key.pem"
    flags = f"{certificates} --tls-client-ca cert.pem --index off"
    tokens = "--token-file user.token --admin-token-file admin.token"
    yield serve("maps", *flags.split(), *tokens.split()) | {"tls": True}
    tls = f"--server $SERVER --tls --tls-ca cert.pem {certificates}"
    for command in ("maps put maps/yard.map", "maps list --timeout 60", "maps delete yard"):
        yield run(f"{command} {tls} --token-file admin.token")
    yield run(f"maps list {tls} --token-file user.token", expect=1)
    yield run(f"swarm --map vale --npcs 5 --seconds 0.2 --lockstep {tls} --token-file user.token")
    yield stop()


def crashes(folders: list[str]) -> Steps:
    environment = {"JERBOA_MAPS": "crashed", "JERBOA_LISTEN": "127.0.0.1:0", "JERBOA_INDEX": "off"}
    yield {"name": "serve", "serve": [], "env": environment}
    for folder in folders:
        yield {"name": f"{folder} files", "list": f"crashed/{folder}"}
        yield path("recovered", f"{folder}/zone", (0, 0), (3, 1))
    yield stop()


def sessions(crashed: list[str]) -> dict[str, Steps]:
    return {
        "queries": queries(),
        "commands": commands(),
        "settings": settings(),
        "security": security(),
        "crashes": crashes(crashed),
    }
