"""The Python client, by the lines that scenario_test.py describes."""

import sys
from pathlib import Path

import grpc
import jerboa
from jerboa.v1.common_pb2 import Crowd
from jerboa.v1.instance_service_pb2 import Patch
from jerboa.v1.path_service_pb2 import Query


def code(error):
    return error.code.value[0] if error else 0


def spell(reply):
    answer = "" if reply.error else reply.answer.SerializeToString().hex()
    return f"{reply.ticket}:{reply.npc or 0}:{code(reply.error)}:{answer}"


address, deadline_ms, token, ca = sys.argv[1:]
tls = grpc.ssl_channel_credentials(Path(ca).read_bytes()) if ca else None
with jerboa.Client(address, tls=tls, token=token, deadline=int(deadline_ms) / 1000) as client:
    for line in sys.stdin:
        said = ""
        match line.split():
            case "ask", npc, query:
                ((_, request),) = Query.FromString(bytes.fromhex(query)).ListFields()
                said = client.ask(request, npc=int(npc) or None)
            case "cancel", npc:
                client.cancel(int(npc))
            case "pending", npc:
                said = int(client.is_pending(int(npc)))
            case "crowd", crowd:
                client.set_crowd(Crowd.FromString(bytes.fromhex(crowd)))
            case ["flush"]:
                client.flush()
            case ["wait"]:
                assert client.wait(60)
            case ["collect"]:
                said = " ".join(map(spell, client.collect()))
            case "new", map_name, name:
                instance = client.new_instance(map_name, name)
            case "add", patch:
                instance.add(Patch.FromString(bytes.fromhex(patch)))
            case "remove", patch:
                instance.remove(patch)
            case ["delete"]:
                instance.delete()
            case ["status"]:
                said = code(instance.error)
        print(said, flush=True)
