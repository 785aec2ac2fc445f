"""Records a release's answers to the steps of questions.py. scripts/pin_release.sh runs it."""

import argparse
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import questions
from google.protobuf.message import Message
from harness import Api, Json, open_session

HERE = Path(__file__).parent


def make_stored_files(jerboa: Path, maps: Path) -> None:
    """What the release bakes, and a bundle as an archive."""
    for level, baked in questions.BAKES:
        bake = ["maps", "bake", f"{level}.obj", "-o", f"{baked}.navmesh"]
        subprocess.run([jerboa, *bake], cwd=maps, check=True, capture_output=True)
    with zipfile.ZipFile(maps / "imdf-zipped.zip", "w") as archive:
        for file in sorted((maps / "imdf").iterdir()):
            archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED)


def make_crashes(jerboa: Path, api: Api, files: Path) -> list[str]:
    """Kills the release at each point of a PutMap, and keeps what it leaves in files/crashed/."""
    with TemporaryDirectory() as scratch:
        library = Path(scratch, "crash.so")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "crash.c"], check=True)
        left = Path(scratch, "crashed")
        for name, put in questions.CRASHING_PUTS.items():
            for point in count(1):
                with open_session(jerboa, api, files) as session:
                    folder = session.folder / "live"
                    folder.mkdir()
                    for file, text in questions.BEFORE_CRASH.items():
                        (folder / file).write_text(text)
                    environment = {"LD_PRELOAD": str(library), "CRASH_AT": str(point)}
                    session.answer(questions.serve("live") | {"env": environment})
                    answer = session.answer({"call": "PutMap", "request": put})
                    if answer["code"] == "OK":
                        break
                    if answer["code"] != "UNAVAILABLE":
                        sys.exit(f"PutMap was refused: {answer}")
                    shutil.copytree(folder, left / f"{name}-{point}")
        shutil.copytree(left, files / "crashed")
    return sorted(folder.name for folder in (files / "crashed").iterdir())


def record(jerboa: Path, api: Api, files: Path, steps: list[Json]) -> Iterator[Json]:
    with open_session(jerboa, api, files) as session:
        steps = steps[::-1]
        while steps:
            step = steps.pop()
            answer = session.answer(step)
            result = answer.get("code", answer.get("exit", "OK"))
            expected = step.pop("expect", 0 if "exit" in answer else "OK")
            if expected == questions.IF_OFFERED:
                if result == "INVALID_ARGUMENT":
                    continue
                expected = "OK"
            if result != expected:
                sys.exit(f"{step['name']} should give {expected}, and gave {answer}")
            yield step | {"answer": answer}
            if "help" in step:
                for entry in reversed(answer["has"]):
                    if entry.startswith("subcommand "):
                        steps.append(questions.help_of(*step["help"], entry.split()[1]))


def fields_set(message: Message) -> Iterator[str]:
    for field, value in message.ListFields():
        yield field.full_name
        for item in [value] if isinstance(value, Message) else value if field.message_type else []:
            yield from fields_set(item)


def unasked(api: Api, files: Path, steps: list[Json]) -> set[str]:
    """The release's calls, request fields and flags that no step uses."""
    offered, used = set(api.methods), {step.get("call") for step in steps}
    messages = [method.input_type for method in api.methods.values()]
    while messages:
        for field in messages.pop().fields:
            if field.full_name not in offered and field.message_type:
                messages.append(field.message_type)
            offered.add(field.full_name)
    commands = [step.get("run") or ["serve", *step.get("serve", [])] for step in steps]
    for line in (files / "serve.conf").read_text().splitlines():
        commands.append(["serve", "--" + line.split()[0].lstrip("-").replace("_", "-")])
    for step in steps:
        if "call" in step:
            for request in step.get("requests") or [step["request"]]:
                used.update(fields_set(api.parse(api.methods[step["call"]].input_type, request)))
        elif words := step.get("help"):
            flags = {entry.split()[0] for entry in step["answer"]["has"] if entry.startswith("--")}
            flags -= {word for run in commands if run[: len(words)] == words for word in run}
            offered |= {" ".join([*words, flag]) for flag in flags - {"--help", "--version"}}
    return offered - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jerboa", type=Path, help="the release's program")
    parser.add_argument("release", type=Path, help="a folder with its proto/ and files/")
    arguments = parser.parse_args()
    jerboa, release = arguments.jerboa.resolve(), arguments.release
    api, files = Api(release), release / "files"

    make_stored_files(jerboa, files / "maps")
    everything = []
    for name, asked in questions.sessions(make_crashes(jerboa, api, files)).items():
        recorded = record(jerboa, api, files, list(asked))
        steps = [step | {"name": f"{name}: {step['name']}"} for step in recorded]
        lines = (json.dumps(step, separators=(",", ":")) + "\n" for step in steps)
        (release / f"{name}.jsonl").write_text("".join(lines))
        everything += steps
    names = [step["name"] for step in everything]
    if twice := {name for name in names if names.count(name) > 1}:
        sys.exit(f"Steps need names of their own: {sorted(twice)}")
    if missing := unasked(api, files, everything):
        sys.exit(f"Add steps to tests/release/questions.py that use {sorted(missing)}")


if __name__ == "__main__":
    main()
