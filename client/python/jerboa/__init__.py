"""A client of the Jerboa pathfinding service, for a game loop with a fixed tick.

    for reply in client.collect(): ...  # Answers to earlier ticks.
    client.ask(request, npc=id)  # Any number of these.
    client.flush()

The API's messages and stubs are in `jerboa.v1`.
"""

from jerboa._arrays import Paths, crowd, find_paths
from jerboa._client import Client
from jerboa._instance import Instance
from jerboa._query import Error, Reply, Request

__all__ = ["Client", "Error", "Instance", "Paths", "Reply", "Request", "crowd", "find_paths"]
