"""Shuts the keep's gate in one instance, and asks the way in with and without it."""

import sys

import grpc
from jerboa.v1.common_pb2 import Outcome, Point
from jerboa.v1.instance_service_pb2 import Patch, SetInstanceRequest
from jerboa.v1.instance_service_pb2_grpc import InstanceServiceStub
from jerboa.v1.path_pb2 import FindPathRequest
from jerboa.v1.path_service_pb2 import BatchRequest, Query
from jerboa.v1.path_service_pb2_grpc import PathServiceStub

ROUTE = (("jerboa-route", "keep"),)


def way_in(instance: str = "", revision: int = 0) -> Query:
    request = FindPathRequest(map="keep", start=Point(x=36, y=37), goal=Point(x=36, y=27))
    request.instance, request.min_revision = instance, revision
    return Query(find_path=request)


def main(address: str) -> None:
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        gate = Patch(id="gate", min=Point(x=35, y=31), max=Point(x=37, y=31))
        raid = SetInstanceRequest(map="keep", instance="raid-7", revision=1, patches=[gate])
        InstanceServiceStub(channel).SetInstance(raid, timeout=5, metadata=ROUTE)

        batch = BatchRequest(queries=[way_in(), way_in(raid.instance, raid.revision)])
        for answer in PathServiceStub(channel).Batch(batch, timeout=5, metadata=ROUTE).answers:
            if answer.HasField("error"):
                sys.exit(answer.error.message)
            path = answer.find_path
            points = (f"{x:g},{y:g}" for x, y in zip(path.x, path.y, strict=True))
            print(Outcome.Name(path.outcome), f"{path.cost:.3f}", *points)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051")
