"""NumPy arrays, to and from the API's columns."""

from __future__ import annotations

from collections.abc import Iterator, MutableSequence

import numpy as np

from numpy.typing import ArrayLike, NDArray

from jerboa.v1.common_pb2 import Crowd
from jerboa.v1.path_pb2 import FindPathRequest, FindPathsRequest, FindPathsResponse


def find_paths(query: FindPathRequest, starts: ArrayLike, goals: ArrayLike) -> FindPathsRequest:
    """Many paths with the options of `query`. Each array has a row of x, y or x, y, z for each."""
    request = FindPathsRequest(query=query)
    _fill(starts, request.start_x, request.start_y, request.start_z)
    _fill(goals, request.goal_x, request.goal_y, request.goal_z)
    if len(request.start_x) != len(request.goal_x):
        raise ValueError(f"there are {len(request.start_x)} starts and {len(request.goal_x)} goals")
    return request


def crowd(id: str, bodies: ArrayLike, *, radius: float = 0, cost: float = 0) -> Crowd:
    """A crowd, from a row of x, y or x, y, z for each body."""
    message = Crowd(id=id, radius=radius, cost=cost)
    _fill(bodies, message.x, message.y, message.z)
    return message


class Paths:
    """An answer to `find_paths` as arrays. `paths[i]` has a row for each point of path i."""

    def __init__(self, response: FindPathsResponse) -> None:
        self.outcomes: NDArray[np.int32] = np.array(response.outcomes, np.int32)
        self.costs: NDArray[np.float64] = np.array(response.costs, np.float64)
        columns = [response.x, response.y, response.z] if response.z else [response.x, response.y]
        self.points: NDArray[np.float32] = np.column_stack(
            [np.array(column, np.float32) for column in columns]
        )
        self._bounds = [0, *(response.ends or [0] * len(self.outcomes))]

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, index: int) -> NDArray[np.float32]:
        i = range(len(self))[index]
        return self.points[self._bounds[i] : self._bounds[i + 1]]

    def __iter__(self) -> Iterator[NDArray[np.float32]]:
        return map(self.__getitem__, range(len(self)))


def _fill(points: ArrayLike, *columns: MutableSequence[float]) -> None:
    rows = np.asarray(points, np.float32)
    if rows.size and (rows.ndim != 2 or rows.shape[1] not in (2, 3)):
        raise ValueError(f"points need the shape (n, 2) or (n, 3), and not {rows.shape}")
    for column, values in zip(columns, rows.T, strict=False):
        column.extend(values.tolist())
