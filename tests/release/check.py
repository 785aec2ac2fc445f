"""Holds a build of Jerboa to one session of a pinned release.

    check.py build/jerboa tests/release/97a8022/queries.jsonl

Where the release's answer was wrong, add the step's `name`, a `reason` and the right `answer` to
the release's corrections.json. The new answer is then held by the same rules.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from compare import Judge
from harness import Api, Json, open_session


def read_steps(session: Path) -> list[Json]:
    return [json.loads(line) for line in session.read_text().splitlines()]


def read_corrections(release: Path) -> dict[str, Json]:
    names = {step["name"] for session in release.glob("*.jsonl") for step in read_steps(session)}
    answers = {}
    for entry in json.loads((release / "corrections.json").read_text()):
        if entry["name"] not in names or not entry.get("reason") or not entry.get("answer"):
            raise ValueError(f"a correction needs a step's name, a reason and an answer: {entry}")
        answers[entry["name"]] = entry["answer"]
    return answers


def broken_steps(jerboa: Path, release: Path, steps: list[Json]) -> Iterator[tuple[str, str]]:
    """The name of each step whose answer breaks a promise, and a report on it."""
    corrections = read_corrections(release)
    with open_session(jerboa, Api(release), release / "files") as session:
        for step in steps:
            new = session.answer(step)
            old = corrections.get(step["name"]) or step["answer"]
            if faults := list(islice(Judge(session).step(step, old, new), 10)):
                yield step["name"], "\n  ".join([*faults, f'"answer": {json.dumps(new)}'])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jerboa", type=Path)
    parser.add_argument("session", type=Path)
    arguments = parser.parse_args()
    steps = read_steps(arguments.session)
    broken = 0
    for name, report in broken_steps(arguments.jerboa, arguments.session.parent, steps):
        print(f"{name}\n  {report}", flush=True)
        broken += 1
    print(f"{len(steps) - broken} of {len(steps)} steps hold")
    return 1 if broken or not steps else 0


if __name__ == "__main__":
    sys.exit(main())
