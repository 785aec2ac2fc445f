"""A query on its way, and what comes of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import grpc

from jerboa.v1 import fields_pb2, path_pb2, route_pb2, small_queries_pb2, tactics_pb2
from jerboa.v1.common_pb2 import Crowd
from jerboa.v1.path_service_pb2 import Answer, Query

if TYPE_CHECKING:
    from jerboa._instance import Instance

Request = (
    path_pb2.FindPathRequest
    | path_pb2.FindPathsRequest
    | route_pb2.FindRouteRequest
    | fields_pb2.GetFlowFieldRequest
    | fields_pb2.GetMapRequest
    | small_queries_pb2.RaycastRequest
    | small_queries_pb2.NearestWalkableRequest
    | small_queries_pb2.RandomPointRequest
    | small_queries_pb2.CheckPathRequest
    | small_queries_pb2.SlideRequest
    | tactics_pb2.ReachRequest
    | tactics_pb2.FleeRequest
    | tactics_pb2.SurroundRequest
    | tactics_pb2.GetCostsRequest
)

_KINDS = {f.message_type.full_name: f.name for f in Query.DESCRIPTOR.fields if f.message_type}


class Error(Exception):
    """The server's error; or DEADLINE_EXCEEDED, with the last failure that was retried."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


@dataclass(frozen=True, slots=True)
class Reply:
    """What came of one query. Tickets number a client's queries in the order asked, from 1."""

    ticket: int
    npc: int | None
    _result: Answer | Error

    @property
    def error(self) -> Error | None:
        return self._result if isinstance(self._result, Error) else None

    @property
    def answer(self) -> Answer:
        """The answer of the query's kind. It raises the error, if there is one."""
        if isinstance(self._result, Error):
            raise self._result
        return self._result


class PendingQuery:
    """The game's until flush, and then one delivery's. The game may withdraw it at any time."""

    def __init__(self, request: Request, ticket: int, npc: int | None, route: str) -> None:
        kind = _KINDS.get(request.DESCRIPTOR.full_name)
        if kind is None:
            raise TypeError(f"a {type(request).__name__} is no query")
        self.kind = kind
        self.message = Query()
        getattr(self.message, kind).CopyFrom(request)
        self.ticket = ticket
        self.npc = npc
        self.route = route
        self.crowd: Crowd | None = None
        self.instances: list[Instance] = []  # This client's, of those that it names.
        self.lacks = False  # The server has said that it lacks one of them.
        self.withdrawn = False

    def bind(
        self, instances: Mapping[tuple[str, str], Instance], crowds: Mapping[str, Crowd]
    ) -> None:
        """Gives it its route, its crowd and the revisions that it must see."""
        request: Any = getattr(self.message, self.kind)
        if self.kind == "find_paths":
            request = request.query
        self.crowd = crowds.get(getattr(request, "crowd", ""))
        for part in (request, *getattr(request, "instances", ())):
            if own := instances.get((part.map, part.instance)):
                self.instances.append(own)
                part.min_revision = max(part.min_revision, own.revision)
        self.route = self.instances[0].route if self.instances else self.route or request.map
