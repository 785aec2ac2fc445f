"""Changes pinned answers as a later release might, to see which changes the comparison notices."""

import base64
import copy
import json
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from check import broken_steps, read_steps
from compare import Judge
from harness import Api, open_session, promises_in_help

JERBOA = Path(sys.argv.pop(1))
RELEASE = Path(__file__).parent / "97a8022"
STEPS = {step["name"]: step for file in RELEASE.glob("*.jsonl") for step in read_steps(file)}

GRID = "queries: keep path, (3, 36) to (44, 9)"
OPEN_GROUND = "queries: keep path, open ground"
MESH = "queries: castle-baked path, up the ramp"
ROUTE = "queries: guildhall route, Reception to Great atlas"


def reply(**fields):
    return lambda answer: answer["reply"].update(fields)


def scaled(factor):
    return lambda answer: answer["reply"].update(cost=answer["reply"]["cost"] * factor)


def reverse_directions(answer):
    codes = base64.b64decode(answer["reply"]["directions"])
    turned = bytes((code + 3) % 8 + 1 if 1 <= code <= 8 else code for code in codes)
    answer["reply"]["directions"] = base64.b64encode(turned).decode()


def renumber(rule):
    return lambda a: a["reply"].update(regions=[r and rule(r) for r in a["reply"]["regions"]])


def lose(promise):
    return lambda answer: answer["has"].remove(promise)


BREAKS = [
    (GRID, scaled(1.0001), "cost was"),
    (GRID, scaled(0.9999), "cost was"),
    (GRID, reply(outcome="OUTCOME_PARTIAL"), "outcome was"),
    (GRID, reply(map_version="0"), "map_version was"),
    (GRID, reply(x=[3, 17, 44], y=[36, 36, 9]), "cannot be walked"),
    (GRID, lambda a: a.update(code="NOT_FOUND"), "code was"),
    (f"{GRID} by ASTAR", reply(solver="SOLVER_JPS"), "solver was"),
    (f"{GRID} as CELLS", reply(**STEPS[GRID]["answer"]["reply"]), "skips cells"),
    (OPEN_GROUND, reply(x=[0, 0, 6], y=[37, 39, 39]), "by its points"),
    (OPEN_GROUND, reply(x=[0, 6], y=[37, 39]), "neither straight nor diagonal"),
    (OPEN_GROUND, reply(x=[0, 4, 6], y=[37, 37, 35]), "end[1] was"),
    ("queries: vale path, (2, 4) to (93, 38)", reply(links=[]), "links was"),
    ("queries: keep path, range", reply(x=[3], y=[36]), "out of range"),
    (MESH, scaled(1.05), "cost was"),
    (MESH, scaled(0.5), "cost was"),
    (f"{MESH} by ASTAR", scaled(0.99), "cost was"),
    (ROUTE, scaled(1.05), "cost was"),
    (ROUTE, lambda a: a["reply"]["legs"][0]["exit"].update(kind="lift"), "exit.kind was"),
    ("queries: keep random point 1", reply(point={"x": 3, "y": 36}), "point."),
    ("queries: keep field", reverse_directions, "downhill"),
    ("queries: yard cells", renumber(lambda region: 1), "regions["),
    ("queries: batch of each kind", lambda a: a["reply"]["answers"].reverse(), "answers[0]"),
    ("queries: stream", lambda a: a["replies"].pop(), "replies"),
    ("queries: list", lambda a: a["reply"]["maps"][0].update(last_error="?"), "no longer loads"),
    ("queries: metrics", lose("jerboa_memory_bytes part=maps"), "is gone"),
    ("commands: flags of jerboa path", lose("--allow-partial"), "is gone"),
    ("commands: jerboa path maps/keep.map 3,36 44,9 --json", lose("cost: number"), "is gone"),
    ("commands: jerboa nonsense", lambda a: a.update(exit=1), "exit was"),
]

FREEDOMS = [
    (GRID, reply(solver="SOLVER_ASTAR", expanded=12345)),
    (OPEN_GROUND, reply(x=[0, 2, 6], y=[37, 39, 39])),
    (OPEN_GROUND, reply(x=[0, 4, 6], y=[37, 37, 39])),
    (MESH, scaled(0.9)),
    (ROUTE, scaled(0.9)),
    ("queries: yard cells", renumber(lambda region: 9 - region)),
    ("queries: stats", reply(map_bytes="1")),
    ("queries: no goal", lambda a: a.update(message="in other words")),
    ("commands: flags of jerboa path", lambda a: a["has"].append("--new")),
]


class Comparison(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        session = cls.enterClassContext(open_session(JERBOA, Api(RELEASE), RELEASE / "files"))
        session.answer(STEPS["commands: serve"])
        cls.judge = Judge(session)

    def faults(self, name, change):
        step = STEPS[name]
        new = copy.deepcopy(step["answer"])
        change(new)
        return "\n".join(self.judge.step(step, step["answer"], new))

    def test_notices_each_broken_promise(self):
        for name, change, complaint in BREAKS:
            with self.subTest(name, complaint=complaint):
                self.assertIn(complaint, self.faults(name, change))

    def test_allows_what_was_not_promised(self):
        for name, change in FREEDOMS:
            with self.subTest(name):
                self.assertEqual(self.faults(name, change), "")

    def test_tells_a_switch_from_a_flag_with_a_value(self):
        text = "  -o,--out FILE   Where\n  --all Needs: --out\n  --mode a|b=a   How\n"
        self.assertEqual(
            promises_in_help(text),
            {"-o VALUE", "--out VALUE", "--all", "--mode VALUE"}
            | {"--mode takes a", "--mode takes b", "--mode defaults to a"},
        )

    def test_a_correction_replaces_a_pinned_answer_and_needs_a_reason(self):
        release = Path(self.enterContext(tempfile.TemporaryDirectory()), "release")
        shutil.copytree(RELEASE, release)
        name = "commands: jerboa nonsense"
        steps = [STEPS[name] | {"answer": {"exit": 0}}]

        def broken(*corrections):
            (release / "corrections.json").write_text(json.dumps(corrections))
            return [name for name, _ in broken_steps(JERBOA, release, steps)]

        correction = {"name": name, "reason": "it is bad usage", "answer": {"exit": 2}}
        self.assertEqual(broken(), [name])
        self.assertEqual(broken(correction), [])
        self.assertRaises(ValueError, broken, correction | {"reason": ""})
        self.assertRaises(ValueError, broken, correction | {"name": "no such step"})


if __name__ == "__main__":
    unittest.main()
