"""An instance that the game owns."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass

import grpc

from jerboa._query import Error
from jerboa.v1.instance_service_pb2 import Patch, SetInstanceRequest, UpdateInstanceRequest


@dataclass(frozen=True)
class Version:
    """An instance as of one flush."""

    route: str
    deleted: bool
    whole: SetInstanceRequest
    step: UpdateInstanceRequest | None  # From the revision before, if there is one.


class Ledger:
    """What the server knows of an instance. Only the game sets `latest`, and it sets no more."""

    latest: Version
    held = 0  # The revision that the server is believed to have.
    verdict: tuple[int, Error | None] = (0, None)  # On the last that it took or refused.
    sending = 0  # Changes in flight.


class Instance:
    """One copy of a map with its own doors, from `Client.new_instance`.

    The client keeps its patches, and sends them again to a server that lacks them. A query on it
    sees every change made before its flush, or fails.
    """

    def __init__(
        self, map: str, name: str, revision: int, on_change: Callable[[Instance], None]
    ) -> None:
        self.map = map
        self.name = name
        self.route = map
        self.revision = revision  # With the latest change. All between two flushes share one.
        self.deleted = False
        self._on_change = on_change
        self._idle_seconds = 0.0
        self._patches: dict[str, Patch] = {}  # Bottom first.
        self._touched: set[str] | None = None  # Since the last flush, if anything changed.
        self._replaced = True  # No step leads to this revision.
        self._ledger = Ledger()

    def add(self, *patches: Patch) -> None:
        """Lays copies of patches on top, each in place of any with its id."""
        for patch in patches:
            self.remove(patch.id)
            self._patches[patch.id] = copy.copy(patch)

    def remove(self, *ids: str) -> None:
        self._change().update(ids)
        for each in ids:
            self._patches.pop(each, None)

    def delete(self) -> None:
        if not self.deleted:
            self._change()
            self.deleted = True

    @property
    def error(self) -> Error | None:
        """None once the server has taken the latest change, and UNAVAILABLE until then.

        Otherwise it is the server's refusal, which queries get too until its cause is mended.
        """
        revision, verdict = self._ledger.verdict
        if revision == self.revision:
            return verdict
        return Error(grpc.StatusCode.UNAVAILABLE, "the server has not yet taken the latest change")

    def _change(self) -> set[str]:
        if self.deleted:
            raise ValueError(f"instance {self.name!r} has been deleted")
        if self._touched is None:
            self._touched = set()
            self.revision += 1
            self._on_change(self)
        return self._touched

    def _reset(self, route: str, idle_seconds: float) -> None:
        self.route, self._idle_seconds = route or self.map, idle_seconds
        self._patches, self._replaced, self.deleted = {}, True, False
        self._change()

    def _publish(self) -> Version:
        touched = self._touched or set()
        whole = SetInstanceRequest(map=self.map, instance=self.name, revision=self.revision)
        whole.idle_seconds = self._idle_seconds
        whole.patches.extend(self._patches.values())
        step = UpdateInstanceRequest(map=self.map, instance=self.name, revision=self.revision)
        step.remove.extend(touched)
        step.add.extend(patch for id, patch in self._patches.items() if id in touched)
        version = Version(self.route, self.deleted, whole, None if self._replaced else step)
        self._touched, self._replaced, self._ledger.latest = None, False, version
        return version
