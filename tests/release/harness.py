"""Runs the steps of a session against a build of Jerboa, by the protos of a pinned release.

A session is a list of steps, each a JSON object with a `name`. The first starts a server, and the
last stops it. All run in a scratch copy of the release's files/. The key that a step has says what
it does; `Session.answer` lists them.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from google.protobuf.message import Message

Json = dict[str, Any]

TIMEOUT_SECONDS = 60


class Api:
    """A release's calls and messages, from its .proto files and no generated code."""

    def __init__(self, release: Path) -> None:
        root = release / "proto"
        names = sorted(str(path.relative_to(root)) for path in root.rglob("*.proto"))
        protoc = ["protoc", "--include_imports", "--descriptor_set_out=/dev/stdout", *names]
        files = descriptor_pb2.FileDescriptorSet.FromString(
            subprocess.check_output(protoc, cwd=root)
        )
        pool: Any = descriptor_pool.DescriptorPool()
        self.methods: dict[str, Any] = {}
        for file in files.file:
            pool.Add(file)
            for service in pool.FindFileByName(file.name).services_by_name.values():
                self.methods |= {method.name: method for method in service.methods}
        self._factory: Any = message_factory.MessageFactory(pool)

    def parse(self, descriptor: object, value: Json) -> Message:
        message: Message = self._factory.GetPrototype(descriptor)()
        return json_format.ParseDict(value, message)

    def with_defaults(self, method: str, reply: Json) -> Json:
        """Spells out the zeros that a reply is stored without."""
        return to_json(self.parse(self.methods[method].output_type, reply), defaults=True)


def to_json(message: Message, defaults: bool = False) -> Json:
    return json_format.MessageToDict(message, defaults, preserving_proto_field_name=True)


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Each value in a JSON document, containers too, under a path such as `maps[].name`."""
    yield path, value
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, path + "[]")


def keys_of(document: object) -> set[str]:
    types = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    return {f"{path}: {types.get(type(leaf), 'number')}" for path, leaf in leaves(document) if path}


def promises_in_help(text: str) -> set[str]:
    """Subcommands, and flags with their choices, variables and those defaults that are words."""
    found = set()
    for line in text.splitlines():
        if row := re.match(r"  (-[^ ]+)(?: (?!Needs:|Excludes:)([^ ]+))?", line):
            value, _, default = (row[2] or "").partition("=")
            for flag in row[1].split(","):
                found.add(f"{flag} VALUE" if value else flag)
                if "|" in value and value.islower():
                    found |= {f"{flag} takes {choice}" for choice in value.split("|")}
                if default and not re.fullmatch(r"-?[\d.]+([KMG]B)?", default):
                    found.add(f"{flag} defaults to {default}")
                found |= {f"{flag} reads {name}" for name in re.findall(r"\(Env:(\w+)\)", line)}
    subcommands = text.partition("\nSubcommands:\n")[2].partition("\n\n")[0]
    return found | {f"subcommand {name}" for name in re.findall(r"^  (\S+)", subcommands, re.M)}


class Session:
    def __init__(self, jerboa: Path, api: Api, folder: Path, cleanup: ExitStack) -> None:
        self.api = api
        self.folder = folder
        self._jerboa = jerboa
        self._cleanup = cleanup
        self._log = cleanup.enter_context(TemporaryFile("w+"))
        self._addresses: dict[str, str] = {}

    def answer(self, step: Json) -> Json:
        """Takes one step. A list under `has` in the result is a set, which may grow."""
        actions = {
            "serve": self._serve,
            "call": self._call,
            "run": self._run,
            "help": self._help,
            "get": self._get,
            "list": self._list,
            "stop": self._stop,
        }
        return next(action for key, action in actions.items() if key in step)(step)

    def _environment(self, step: Json) -> dict[str, str]:
        # Neither the caller's own flags nor a proxy may come between.
        unwanted = re.compile(r"JERBOA_.*|.*_proxy", re.I)
        kept = {name: value for name, value in os.environ.items() if not unwanted.fullmatch(name)}
        return kept | {name: self._expand(value) for name, value in step.get("env", {}).items()}

    def _expand(self, word: str) -> str:
        return word.replace("$SERVER", self._addresses.get("listening", ""))

    def _serve(self, step: Json) -> Json:
        credentials = self._make_certificate() if step.get("tls") else None
        self._server = subprocess.Popen(
            [self._jerboa, "serve", *step["serve"]],
            cwd=self.folder,
            env=self._environment(step),
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )
        self._cleanup.enter_context(self._server)
        self._cleanup.callback(self._server.kill)
        for line in self._server.stdout or []:
            if said := re.fullmatch(r"(\w+) on (127\.0\.0\.1:\d+)\n", line):
                self._addresses[said[1]] = said[2]
            if "listening" in self._addresses:
                break
        else:
            self._log.seek(0)
            raise RuntimeError(f"{step['name']}: the server did not start:\n{self._log.read()}")
        address, options = self._addresses["listening"], [("grpc.enable_http_proxy", 0)]
        self._channel = self._cleanup.enter_context(
            grpc.secure_channel(address, credentials, options)
            if credentials
            else grpc.insecure_channel(address, options)
        )
        return {"has": sorted(f"{port} on" for port in self._addresses)}

    def _make_certificate(self) -> grpc.ChannelCredentials:
        """One certificate stands for the authority, the server and the client."""
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=jerboa"
            " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        )
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        cert, key = ((self.folder / name).read_bytes() for name in ("cert.pem", "key.pem"))
        return grpc.ssl_channel_credentials(cert, key, cert)

    def _call(self, step: Json) -> Json:
        method = self.api.methods[step["call"]]
        path = f"/{method.containing_service.full_name}/{method.name}"
        headers = (("authorization", f"Bearer {step['token']}"),) if "token" in step else ()

        def encode(request: Json) -> bytes:
            return self.api.parse(method.input_type, request).SerializeToString()

        def decode(data: bytes) -> Json:
            reply = self.api.parse(method.output_type, {})
            reply.ParseFromString(data)
            return to_json(reply)

        try:
            if "requests" in step:
                stream = self._channel.stream_stream(path, encode, decode)
                replies = stream(iter(step["requests"]), TIMEOUT_SECONDS, headers)
                return {"code": "OK", "replies": sorted(replies, key=lambda r: int(r["id"]))}
            unary = self._channel.unary_unary(path, encode, decode)
            return {"code": "OK", "reply": unary(step["request"], TIMEOUT_SECONDS, headers)}
        except grpc.RpcError as error:
            return {"code": error.code().name, "message": error.details()}

    def _execute(self, words: list[str], step: Json) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._jerboa, *map(self._expand, words)],
            cwd=self.folder,
            env=self._environment(step),
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    def _run(self, step: Json) -> Json:
        """The exit code, and what the step asks for.

        `json` asks for every key of the output but those that match `incidental`, and for the
        values at the paths that it lists. `text` asks for the matches of a pattern, and `writes`
        for how a file begins.
        """
        done = self._execute(step["run"], step)
        answer: Json = {"exit": done.returncode}
        if done.returncode != 0:
            answer["message"] = done.stderr.partition("\n")[0]
        if "json" in step and done.stdout:
            document = json.loads(done.stdout)
            incidental = re.compile(step.get("incidental", "$"))
            answer["has"] = sorted(key for key in keys_of(document) if not incidental.match(key))
            answer["values"] = {
                wanted: [leaf for path, leaf in leaves(document) if path == wanted]
                for wanted in step["json"]
            }
        if "text" in step:
            answer["text"] = [match[0] for match in re.finditer(step["text"], done.stdout, re.M)]
        if "writes" in step and (written := self.folder / step["writes"]).exists():
            answer["begins"] = written.read_bytes()[:4].decode("latin-1")
        return answer

    def _help(self, step: Json) -> Json:
        done = self._execute([*step["help"], "--help"], step)
        return {"exit": done.returncode, "has": sorted(promises_in_help(done.stdout))}

    def _get(self, step: Json) -> Json:
        """An HTTP page's status, and the types, names and labels of any metrics on it."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://{self._addresses['http']}{step['get']}"
        with opener.open(url, timeout=TIMEOUT_SECONDS) as page:
            status, text = page.status, page.read().decode()
        found = set(re.findall(r"^# TYPE (.*)", text, re.M))
        for name, labels in re.findall(r"^(jerboa_\w+)(\{.*\})? ", text, re.M):
            found.add(name)
            for label, value in re.findall(r'(\w+)="(.*?)"', labels):
                found.add(f"{name} {label}" + ("" if label in ("le", "version") else f"={value}"))
        return {"status": status, "has": sorted(found)}

    def _list(self, step: Json) -> Json:
        """A folder's files and their hashes, once no change is under way in it."""
        folder = self.folder / step["list"]
        deadline = time.monotonic() + 10
        while any(folder.rglob(".jerboa-*")) and time.monotonic() < deadline:
            time.sleep(0.02)
        return {
            "files": [
                f"{path.relative_to(folder)} {hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"
                for path in sorted(folder.rglob("*"))
                if path.is_file()
            ]
        }

    def _stop(self, step: Json) -> Json:
        """The exit code after SIGTERM, and the keys of the first log line of each event listed."""
        self._channel.close()
        self._server.terminate()
        code = self._server.wait(TIMEOUT_SECONDS)
        self._log.seek(0)
        first: Json = {}
        for line in map(json.loads, self._log):
            if line["event"] in step["stop"]:
                first.setdefault(line["event"], line)
        return {"exit": code, "has": sorted(keys_of(first))}


@contextmanager
def open_session(jerboa: Path, api: Api, files: Path) -> Iterator[Session]:
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory()), "files")
        shutil.copytree(files, folder)
        yield Session(jerboa.resolve(), api, folder, cleanup)
