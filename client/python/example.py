import sys
import time

import jerboa
from jerboa.v1.common_pb2 import Point
from jerboa.v1.instance_service_pb2 import Patch
from jerboa.v1.path_pb2 import FindPathRequest

with jerboa.Client(sys.argv[1]) as client:
    raid = client.new_instance("keep", "raid-7")
    mover = FindPathRequest(map="keep", instance="raid-7")
    for tick in range(10):
        for reply in client.collect():
            paths = jerboa.Paths(reply.answer.find_paths)
            print(paths.costs, paths[0].shape)
        if tick == 5:
            raid.add(Patch(id="gate", min=Point(x=35, y=31), max=Point(x=37, y=31)))
        client.ask(jerboa.find_paths(mover, [(36, 37), (3, 36)], [(36, 27), (44, 9)]), npc=1)
        client.flush()
        time.sleep(0.1)
