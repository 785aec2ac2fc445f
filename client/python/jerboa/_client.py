"""The game loop's side of the client."""

from __future__ import annotations

import asyncio
import copy
import threading
import time
from collections import deque
from concurrent import futures

import grpc

from jerboa._delivery import Line, deliver
from jerboa._instance import Instance
from jerboa._query import Error, PendingQuery, Reply, Request
from jerboa.v1.common_pb2 import Crowd
from jerboa.v1.path_service_pb2 import Answer
from jerboa.v1.path_service_pb2_grpc import PathServiceStub

_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", -1),  # A flow field can pass the default of 4 MiB.
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    # By default gRPC waits a second to reconnect, and then up to two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
)


class Client:
    """A client of HOST:PORT or unix:PATH, for one game loop. The server need not be up yet.

    Only `wait` and `close` block. Every query gets one reply within `deadline` seconds of its
    flush, unless it is superseded or cancelled first. It is not thread-safe.
    """

    def __init__(
        self,
        address: str,
        *,
        tls: grpc.ChannelCredentials | None = None,
        token: str = "",
        deadline: float = 2.0,
        max_batch: int = 4096,
    ) -> None:
        token = token.strip()
        if not address or not 0 < deadline <= 86_400 or max_batch < 1:
            raise ValueError("a client needs an address, a deadline of up to a day and a max_batch")
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token must be one line of printable ASCII")
        self._channel = (
            grpc.secure_channel(address, tls, _CHANNEL_OPTIONS)
            if tls
            else grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        )
        self._finished: deque[tuple[PendingQuery, Answer | Error]] = deque()
        self._line = Line(
            address,
            PathServiceStub(self._channel),
            (("authorization", f"Bearer {token}"),) if token else (),
            deadline,
            max_batch,
            lambda query, result: self._finished.append((query, result)),
        )
        self._ticket = 0
        self._revision = 0  # The highest so far.
        self._asked: list[PendingQuery] = []
        self._changed: list[Instance] = []
        self._dying: list[Instance] = []
        self._by_npc: dict[int, PendingQuery] = {}
        self._instances: dict[tuple[str, str], Instance] = {}
        self._crowds: dict[str, Crowd] = {}
        self._flushes: list[futures.Future[None]] = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="jerboa", daemon=True)
        self._thread.start()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Abandons whatever is unanswered."""
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(_cancel_the_rest(), self._loop).result()
            self._channel.close()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def ask(self, request: Request, *, npc: int | None = None, route: str = "") -> int:
        """Queues a copy of a request until `flush`, and gives its ticket.

        It supersedes the last query of the same `npc`, which then gets no reply. `route` is what a
        proxy hashes: by default the map's name, and always the instance's key if it is ours.
        """
        query = PendingQuery(request, self._ticket + 1, npc, route)
        self._ticket += 1
        if npc is not None:
            self.cancel(npc)
            self._by_npc[npc] = query
        self._asked.append(query)
        return self._ticket

    def cancel(self, npc: int) -> None:
        """Withdraws the NPC's query, if it has one, even if the answer has already come."""
        if query := self._by_npc.pop(npc, None):
            query.withdrawn = True

    def is_pending(self, npc: int) -> bool:
        """Whether the NPC has a query whose reply has yet to be collected."""
        return npc in self._by_npc

    def new_instance(
        self, map: str, name: str, *, route: str = "", idle_seconds: float = 0
    ) -> Instance:
        """Makes an instance with no patches, in place of any that has its name."""
        # From the time of day, so that a game server that restarts outranks its former self.
        first = max(time.time_ns() // 1000, self._revision)
        instance = self._instances.setdefault((map, name), Instance(map, name, first, self._note))
        instance._reset(route, idle_seconds)
        return instance

    def set_crowd(self, crowd: Crowd) -> None:
        """Says where bodies stand. A copy goes with each batch that names its id."""
        self._crowds[crowd.id] = copy.copy(crowd)

    def delete_crowd(self, id: str) -> None:
        self._crowds.pop(id, None)

    def flush(self) -> None:
        """Sends one batch for each routing key, with the tick's changes, crowds and queries."""
        changed = {instance: instance._publish() for instance in self._changed}
        asked, self._asked, self._changed = self._asked, [], []
        for query in asked:
            query.bind(self._instances, self._crowds)
        self._dying = [each for each in {*self._dying, *changed} if self._is_dying(each)]
        # One that ended in an exception is a fault of ours, which result() raises.
        self._flushes = [flush for flush in self._flushes if not flush.done() or flush.result()]
        if asked or changed:
            work = deliver(self._line, time.monotonic() + self._line.seconds, asked, changed)
            self._flushes.append(asyncio.run_coroutine_threadsafe(work, self._loop))

    def collect(self) -> list[Reply]:
        """The replies that have come since the last call, in the order of their tickets."""
        replies = []
        for _ in range(len(self._finished)):
            query, result = self._finished.popleft()
            if not query.withdrawn:
                if query.npc is not None:
                    del self._by_npc[query.npc]
                replies.append(Reply(query.ticket, query.npc, result))
        return sorted(replies, key=lambda reply: reply.ticket)

    def wait(self, timeout: float | None = None) -> bool:
        """Flushes, and blocks until every reply is ready and every change taken or refused.

        False if time runs out first. It is for loading screens and shutdown.
        """
        self.flush()
        return not futures.wait(self._flushes, timeout).not_done

    def _note(self, instance: Instance) -> None:
        self._revision = max(self._revision, instance.revision)
        self._changed.append(instance)

    def _is_dying(self, instance: Instance) -> bool:
        """Forgets a deleted instance, once the server has heard."""
        if instance.deleted and instance._ledger.verdict[0] == instance.revision:
            del self._instances[instance.map, instance.name]
            return False
        return instance.deleted


async def _cancel_the_rest() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
