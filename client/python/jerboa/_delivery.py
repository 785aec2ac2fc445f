"""Batches, on the client's own thread."""

from __future__ import annotations

import asyncio
import random
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import grpc

from jerboa._instance import Instance, Version
from jerboa._query import Error, PendingQuery
from jerboa.v1 import path_service_pb2 as api
from jerboa.v1.path_service_pb2_grpc import PathServiceStub

Code = grpc.StatusCode

_MIN_BACKOFF, _MAX_BACKOFF = 0.02, 0.5
_MAX_QUERY_BYTES = 2 << 20  # Half of what a server takes, which leaves room for crowds and changes.
_COPY_IDLE_SECONDS = 600  # For a copy under another key, which no deletion will follow.
_CODES = dict(enumerate(Code))
_TRANSIENT = (
    Code.UNAVAILABLE,
    Code.RESOURCE_EXHAUSTED,
    Code.DEADLINE_EXCEEDED,
    Code.CANCELLED,
    Code.ABORTED,
)


@dataclass(frozen=True)
class Line:
    """What a client's deliveries share."""

    address: str
    stub: PathServiceStub
    metadata: tuple[tuple[str, str], ...]
    seconds: float
    max_batch: int
    finish: Callable[[PendingQuery, api.Answer | Error], None]


class Rider(NamedTuple):
    """A change in a batch."""

    instance: Instance
    version: Version
    change: api.Change


@dataclass
class Delivery:
    """One batch, tried until its queries are finished and its changes settled.

    Batches may overtake each other, so each brings every change that its queries need and is not
    known to have arrived. A change is safe to repeat.
    """

    line: Line
    route: str
    deadline: float
    queries: list[PendingQuery] = field(default_factory=list)
    size: int = 0
    owed: dict[Instance, Version] = field(default_factory=dict)  # Until judged, or outdated.
    failure: Error | None = None  # The last that was retried.

    async def run(self) -> None:
        backoff = _MIN_BACKOFF
        while self._prune():
            await self._attempt()
            if self._prune():
                # Up to half is taken off at random, so that game servers do not retry in step.
                rest = backoff * random.uniform(0.5, 1)
                left = self.deadline - time.monotonic()
                await asyncio.sleep(min(rest, left) if self.queries else rest)
                backoff = min(2 * backoff, _MAX_BACKOFF)

    def _prune(self) -> bool:
        """Drops what needs no more trying, and gives whether anything is left."""
        self.queries = [query for query in self.queries if not query.withdrawn]
        if time.monotonic() >= self.deadline:
            late = f"no answer from {self.line.address} in {self.line.seconds:g} s"
            late += f"; the last failure was {self.failure}" if self.failure else ""
            while self.queries:
                self.line.finish(self.queries.pop(), Error(Code.DEADLINE_EXCEEDED, late))
        self.owed = {
            instance: version
            for instance, version in self.owed.items()
            if instance._ledger.latest is version
            and instance._ledger.verdict[0] != version.whole.revision
        }
        return bool(self.queries or self.owed)

    def _riders(self, refused: dict[Instance, Error | None]) -> list[Rider]:
        """Gives the changes that must go, and notes the instances that are deleted."""
        lacking = dict.fromkeys(self.owed, False)
        for query in self.queries:
            for instance in query.instances:
                lacking[instance] = lacking.get(instance, False) or query.lacks
        riders = []
        for instance, lacks in lacking.items():
            ledger, change = instance._ledger, api.Change()
            version = ledger.latest
            revision, at_home = version.whole.revision, version.route == self.route
            if version.deleted:
                gone = f"instance {instance.name!r} has been deleted"
                refused[instance] = Error(Code.NOT_FOUND, gone)
                if self.owed.get(instance) is not version or ledger.sending:
                    continue  # A change in flight might bring it back.
                change.delete_instance.map = instance.map
                change.delete_instance.instance = instance.name
            elif not lacks and (not at_home or ledger.held == revision):
                continue
            elif not lacks and version.step and ledger.held == revision - 1:
                change.update_instance.CopyFrom(version.step)
            else:
                change.set_instance.CopyFrom(version.whole)
                if not at_home and not version.whole.idle_seconds:
                    change.set_instance.idle_seconds = _COPY_IDLE_SECONDS
            ledger.sending += 1
            riders.append(Rider(instance, version, change))
        return riders

    def _settle(self, rider: Rider, error: Error | None) -> Error | None:
        """Notes what came of a change, and gives the error that its queries end with, if any."""
        ledger, version = rider.instance._ledger, rider.version
        ledger.sending -= 1
        if error and version.deleted and error.code == Code.NOT_FOUND:
            error = None
        if error and (error.code in _TRANSIENT or ledger.latest is not version):
            return None
        if error and rider.change.HasField("update_instance"):
            ledger.held = 0  # A step can fail for no fault in the instance, so judge the whole.
            return None
        if version.route == self.route and version.whole.revision >= ledger.verdict[0]:
            ledger.held = 0 if error else version.whole.revision
            ledger.verdict = (version.whole.revision, error)
        return error

    async def _attempt(self) -> None:
        refused: dict[Instance, Error | None] = {}
        riders = self._riders(refused)
        sent = [query for query in self.queries if not self._refuse(query, refused)]
        self.queries = []
        if not riders and not sent:
            return
        response = await self._call(riders, sent)
        doubted: dict[Instance, Error | None] = {}
        for k, rider in enumerate(riders):
            error = response if isinstance(response, Error) else _error_of(response.changes[k])
            refused[rider.instance], doubted[rider.instance] = self._settle(rider, error), error
        for k, query in enumerate(sent):
            if self._refuse(query, refused):
                continue
            result: api.Answer | Error
            if isinstance(response, Error):
                result, retry = response, response.code in _TRANSIENT
            else:
                answer = response.answers[k]
                query.lacks = answer.error.resend_instance
                # After a failed change, it may not have been answered on this client's instance.
                doubt = _first_of(query, doubted)
                result = doubt or _error_of(answer) or answer
                retry = bool(doubt or (query.lacks and query.instances))
            if retry and isinstance(result, Error):
                self.queries.append(query)
                if result.code != Code.DEADLINE_EXCEEDED:
                    self.failure = result
            else:
                self.line.finish(query, result)

    async def _call(
        self, riders: list[Rider], queries: list[PendingQuery]
    ) -> api.BatchResponse | Error:
        request = api.BatchRequest(
            changes=[rider.change for rider in riders],
            queries=[query.message for query in queries],
            crowds={query.crowd.id: query.crowd for query in queries if query.crowd}.values(),
        )
        call = self.line.stub.Batch.future(
            request,
            timeout=self.deadline - time.monotonic() if queries else self.line.seconds,
            metadata=(*self.line.metadata, ("jerboa-route", _route_header(self.route))),
        )
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            try:
                loop.call_soon_threadsafe(ended.set)
            except RuntimeError:
                pass  # The client has been closed.

        call.add_done_callback(wake)
        await ended.wait()
        if call.code() != Code.OK:
            return Error(call.code(), call.details())
        response = call.result()
        if (len(response.changes), len(response.answers)) != (len(riders), len(queries)):
            old = "the server passed over part of a batch; it is older than this client"
            return Error(Code.UNIMPLEMENTED, old)
        return response

    def _refuse(self, query: PendingQuery, refused: dict[Instance, Error | None]) -> bool:
        if error := _first_of(query, refused):
            self.line.finish(query, error)
        return error is not None


async def deliver(
    line: Line, deadline: float, asked: Iterable[PendingQuery], changed: dict[Instance, Version]
) -> None:
    """Sees one flush through."""
    deliveries: list[Delivery] = []
    filling: dict[str, Delivery] = {}

    def fresh(route: str) -> Delivery:
        deliveries.append(Delivery(line, route, deadline))
        return deliveries[-1]

    for instance, version in changed.items():
        filling[version.route] = filling.get(version.route) or fresh(version.route)
        filling[version.route].owed[instance] = version
    for query in asked:
        into, size = filling.get(query.route), query.message.ByteSize()
        if query.kind in ("get_flow_field", "get_map"):
            into = fresh(query.route)  # Alone, so as not to hold up the paths.
        elif not into or len(into.queries) == line.max_batch or into.size + size > _MAX_QUERY_BYTES:
            into = filling[query.route] = fresh(query.route)
        into.queries.append(query)
        into.size += size
    await asyncio.gather(*(delivery.run() for delivery in deliveries))


def _first_of(query: PendingQuery, errors: dict[Instance, Error | None]) -> Error | None:
    return next(filter(None, map(errors.get, query.instances)), None)


def _error_of(result: api.Answer | api.ChangeResult) -> Error | None:
    if not result.HasField("error"):
        return None
    return Error(_CODES.get(result.error.code, Code.UNKNOWN), result.error.message)


def _route_header(route: str) -> str:
    """Spells a key in printable ASCII, which is all that a header holds."""
    return re.sub(rb"[^ -~]", lambda byte: b"\\x%02x" % ord(byte[0]), route.encode()).decode()
