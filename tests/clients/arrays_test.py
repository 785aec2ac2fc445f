"""The Python client's NumPy arrays."""

import jerboa
import numpy as np
import pytest
from jerboa.v1.path_pb2 import FindPathRequest, FindPathsResponse


def test_rows_become_columns():
    starts = np.arange(6, dtype=np.int16).reshape(2, 3)
    request = jerboa.find_paths(FindPathRequest(map="keep"), starts, [(7, 8, 9), (1, 1.5, 2)])
    assert (request.start_x, request.start_y, request.start_z) == ([0, 3], [1, 4], [2, 5])
    assert (request.goal_y, request.query.map) == ([8, 1.5], "keep")
    assert jerboa.crowd("mob", []).x == []


@pytest.mark.parametrize("goals", [[1, 2], [(1, 2, 3, 4)], [(1, 2), (3, 4)]])
def test_other_shapes_are_refused(goals):
    with pytest.raises(ValueError, match="shape|1 starts and 2 goals"):
        jerboa.find_paths(FindPathRequest(), [(0, 0)], goals)


def test_each_path_has_its_own_points():
    response = FindPathsResponse(
        outcomes=[1, 3, 1], costs=[1, 0, 2], ends=[2, 2, 3], x=[0, 1, 5], y=[6, 7, 8]
    )
    paths = jerboa.Paths(response)
    assert [path.tolist() for path in paths] == [[[0, 6], [1, 7]], [], [[5, 8]]]
    assert paths[-1].tolist() == [[5, 8]]
    assert paths.costs.tolist() == [1, 0, 2]
