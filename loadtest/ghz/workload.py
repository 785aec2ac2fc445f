"""The maps and queries that the runs send."""

import random
from dataclasses import dataclass
from pathlib import Path

from harness import LoadError, Message

Ends = tuple[int, int, int, int]


@dataclass
class Workload:
    content: bytes  # Of a Moving AI map, which is served as "zone".
    ends: list[Ends]

    def requests(self, **options: object) -> list[Message]:
        return [find_path("zone", ends, **options) for ends in self.ends]

    def trivial_requests(self) -> list[Message]:
        return [find_path("zone", (x, y, x, y)) for x, y, _, _ in self.ends]


def find_path(name: str, ends: Ends, **options: object) -> Message:
    start, goal = ({"x": ends[i], "y": ends[i + 1]} for i in (0, 2))
    return {"map": name, "start": start, "goal": goal, **options}


def batches(requests: list[Message], size: int) -> list[Message]:
    """Full batches, which between them hold every request."""
    return [
        {"queries": [{"find_path": requests[(first + i) % len(requests)]} for i in range(size)]}
        for first in range(0, len(requests), size)
    ]


def scattered_map(side: int, block: int, cover: float, seed: int = 1) -> bytes:
    """A square map on which square blocks lie at random."""
    draw = random.Random(seed)
    rows = [bytearray(b"." * side) for _ in range(side)]
    for _ in range(int(cover * side * side / block**2)):
        x, y = (draw.randrange(1, side - block) for _ in range(2))
        for row in rows[y : y + block]:
            row[x : x + block] = b"@" * block
    return b"type octile\nheight %d\nwidth %d\nmap\n%b\n" % (side, side, b"\n".join(rows))


def generated() -> Workload:
    side = 256
    content = scattered_map(side, block=12, cover=0.25)
    rows = content.split(b"\n")[4:]
    free = [(x, y) for y in range(side) for x in range(side) if rows[y][x] == ord(".")]
    draw = random.Random(2)
    return Workload(content, [draw.choice(free) + draw.choice(free) for _ in range(1024)])


def from_files(map_file: Path, scenario: Path) -> Workload:
    ends = []
    text = scenario.read_text(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().lower().startswith("version"):
            continue
        try:
            # Counted from the end, since a map's name may hold blanks.
            start_x, start_y, goal_x, goal_y = map(int, line.split()[-5:-1])
        except ValueError:
            raise LoadError(f"{scenario}:{number}: not a line of a Moving AI scenario") from None
        ends.append((start_x, start_y, goal_x, goal_y))
    if not ends:
        raise LoadError(f"{scenario} holds no query")
    # Scenarios are sorted by length, and a short run must not see only the first of them.
    random.Random(2).shuffle(ends)
    return Workload(map_file.read_bytes(), ends)
