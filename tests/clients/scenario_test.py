"""One scenario for the client in every language, against the real server.

.ci/steps/clients.sh runs it. JERBOA names the program, and DRIVER_CPP, DRIVER_GO, DRIVER_JAVA and
DRIVER_PYTHON the commands that start each driver. A driver takes ADDRESS DEADLINE_MS TOKEN CA_FILE,
of which the last two may be empty, and answers each line of its input with a line:

    ask NPC QUERY     the ticket; an NPC of 0 is none, and messages are in hexadecimal
    cancel NPC        pending NPC       crowd CROWD       flush       wait
    collect           TICKET:NPC:CODE:ANSWER for each reply
    new MAP NAME      makes the instance that the next four act on
    add PATCH         remove ID         delete            status      (its code)
"""

import os
import re
import shlex
import signal
import subprocess
import urllib.request
from typing import NamedTuple

import grpc
import pytest
from google.protobuf.json_format import ParseDict
from jerboa.v1.common_pb2 import Crowd
from jerboa.v1.instance_service_pb2 import GetInstanceRequest, Patch
from jerboa.v1.instance_service_pb2_grpc import InstanceServiceStub
from jerboa.v1.path_service_pb2 import Answer, Query

OK, INVALID_ARGUMENT, DEADLINE_EXCEEDED, NOT_FOUND, UNAVAILABLE, UNAUTHENTICATED = (
    0,
    3,
    4,
    5,
    14,
    16,
)

# From the top left to the top right costs 4 by the gap at 2,0, and 8 by that at 2,2.
HALL = "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n"
DIRECT, ROUND = 4, 8
NAME = "king's_caf\u00e9"  # Not what a header can hold as it is.
ACROSS = {"map": NAME, "start": {"x": 0, "y": 0}, "goal": {"x": 4, "y": 0}}
GATE = {"id": "gate", "min": {"x": 2, "y": 0}, "max": {"x": 2, "y": 0}}


class Server:
    def __init__(self, folder):
        self.folder, self.address, self.process = folder, "127.0.0.1:0", None
        (folder / "maps").mkdir()
        (folder / "maps" / f"{NAME}.map").write_text(HALL)

    def start(self, *flags):
        command = [os.environ["JERBOA"], "serve", "--maps", self.folder / "maps", *flags]
        command += ["--listen", self.address, "--http", "127.0.0.1:0", "--log-level", "error"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.http, self.address = (self.process.stdout.readline().split()[-1] for _ in range(2))

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def calls(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = opener.open(f"http://{self.http}/metrics").read().decode()
        return sum(
            map(float, re.findall(r"^jerboa_call_duration_seconds_count\S* (.*)", page, re.M))
        )

    def patches(self):
        with grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)]) as channel:
            request = GetInstanceRequest(map=NAME, instance="raid")
            return [patch.id for patch in InstanceServiceStub(channel).GetInstance(request).patches]


class Reply(NamedTuple):
    ticket: int
    npc: int
    code: int
    answer: Answer


class Driver:
    def __init__(self, command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __call__(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "the driver has ended"
        return line.strip()

    def ask(self, npc=0, kind="find_path", request=ACROSS, **more):
        return int(self("ask", npc, encode({kind: request | more}, Query())))

    def add(self, patch):
        self("add", encode(patch, Patch()))

    def collect(self):
        fields = (reply.split(":") for reply in self("collect").split())
        return [
            Reply(*map(int, each[:3]), Answer.FromString(bytes.fromhex(each[3]))) for each in fields
        ]

    def replies(self):
        self("wait")
        return self.collect()

    def cost(self, **more):
        self.ask(**more)
        (reply,) = self.replies()
        return reply.answer.find_path.cost if reply.code == OK else f"code {reply.code}"


def encode(fields, message):
    return ParseDict(fields, message).SerializeToString().hex()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture(params=["CPP", "GO", "JAVA", "PYTHON"])
def connect(request, server):
    drivers = []

    def connect(deadline_ms=30_000, token="", ca=""):
        command = shlex.split(os.environ[f"DRIVER_{request.param}"])
        drivers.append(Driver([*command, server.address, str(deadline_ms), token, ca]))
        return drivers[-1]

    yield connect
    for driver in drivers:
        driver.process.communicate(timeout=30)
        assert driver.process.returncode == 0


def test_a_game_through_a_restart_and_a_refused_patch(server, connect):
    server.start()
    game = connect()
    assert game.cost() == DIRECT

    # A tick is one message, whatever it holds, and a query sees the changes of its own tick.
    before = server.calls()
    game("new", NAME, "raid")
    tickets = [game.ask(npc, instance="raid") for npc in range(1, 51)]
    game.add(GATE)
    assert game("status") == str(UNAVAILABLE)
    game("crowd", encode({"id": "mob", "x": [2], "y": [0]}, Crowd()))
    tickets += [game.ask(crowd="mob"), game.ask(map="missing")]
    replies = game.replies()
    assert server.calls() - before == 2  # The other map has a routing key of its own.
    assert [reply.ticket for reply in replies] == tickets
    assert [reply.npc for reply in replies] == [*range(1, 51), 0, 0]
    assert [reply.answer.find_path.cost for reply in replies[:51]] == [ROUND] * 51
    assert (replies[51].code, game("status")) == (NOT_FOUND, str(OK))

    # Only an NPC's last query is answered, even if an earlier one's answer has come.
    game.ask(1)
    game.ask(2)
    game("wait")
    last = game.ask(1, instance="raid")
    assert game("pending", 2) == "1"
    game("cancel", 2)
    assert [(r.ticket, r.answer.find_path.cost) for r in game.replies()] == [(last, ROUND)]
    assert (game("pending", 1), game("pending", 2)) == ("0", "0")

    # A refused patch fails the instance's queries, and no others, until it is taken away.
    game.add(GATE | {"id": "bad", "terrain": "no such ground"})
    assert game.cost(instance="raid") == f"code {INVALID_ARGUMENT}"
    assert game.cost(instance="raid") == f"code {INVALID_ARGUMENT}"
    assert (game("status"), game.cost()) == (str(INVALID_ARGUMENT), DIRECT)
    assert server.patches() == ["gate"]
    game("remove", "bad")
    assert (game.cost(instance="raid"), game("status")) == (ROUND, str(OK))

    # A server that has lost the instance is sent it again, whether it has changed or not.
    server.kill()
    game.ask(instance="raid")
    game("flush")
    assert game.collect() == []
    server.start()
    assert [reply.answer.find_path.cost for reply in game.replies()] == [ROUND]
    server.kill()
    game.add({"id": "post", "min": {"x": 2, "y": 2}, "max": {"x": 2, "y": 2}})
    game("remove", "gate")
    game("flush")
    server.start()
    assert game.cost(instance="raid") == DIRECT
    assert server.patches() == ["post"]

    game("delete")
    game("wait")
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        server.patches()
    assert game.cost(instance="raid") == f"code {NOT_FOUND}"


def test_ticks_go_on_while_the_server_is_frozen(server, connect):
    server.start()
    game = connect()
    game("new", NAME, "raid")
    assert game.cost(instance="raid") == DIRECT
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    for tick in range(21):
        if tick % 2:
            game("remove", "gate")
        else:
            game.add(GATE)
        last = game.ask(1, instance="raid")
        game("flush")
        assert game.collect() == []
    server.process.send_signal(signal.SIGCONT)
    assert [(r.ticket, r.answer.find_path.cost) for r in game.replies()] == [(last, ROUND)]
    assert server.patches() == ["gate"]


def test_columns_take_the_instance_and_the_crowd(server, connect):
    server.start()
    game = connect()
    game("new", NAME, "raid")
    game.add({"id": "post", "min": {"x": 2, "y": 2}, "max": {"x": 2, "y": 2}})
    game("crowd", encode({"id": "mob", "x": [2], "y": [0], "cost": 100}, Crowd()))
    ends = {"start_x": [0, 0], "start_y": [0, 2], "goal_x": [4, 1], "goal_y": [0, 2]}
    game.ask(0, "find_paths", ends, query={"map": NAME, "instance": "raid", "crowd": "mob"})
    (reply,) = game.replies()
    through_the_body, one_step = reply.answer.find_paths.costs
    assert through_the_body > 100
    assert one_step == 1


def test_a_socket_and_a_server_that_is_gone(server, connect):
    server.address = f"unix:{server.folder}/s"
    server.start()
    assert connect().cost() == DIRECT
    server.kill()
    assert connect(deadline_ms=200).cost() == f"code {DEADLINE_EXCEEDED}"


def test_tls_and_a_token(server, connect):
    key, cert, token = (str(server.folder / name) for name in ("key", "cert", "token"))
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    subprocess.run(
        [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert],
        check=True,
        capture_output=True,
    )
    (server.folder / "token").write_text("open-sesame-open-sesame\n")
    server.start("--tls-cert", cert, "--tls-key", key, "--token-file", token)
    assert connect(token="open-sesame-open-sesame\r\n", ca=cert).cost() == DIRECT
    assert connect(token="barley", ca=cert).cost() == f"code {UNAUTHENTICATED}"
    assert connect(300, token="open-sesame-open-sesame").cost() == f"code {DEADLINE_EXCEEDED}"
