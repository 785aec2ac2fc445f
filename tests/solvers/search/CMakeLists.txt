jerboa_test(search SOURCES planner_test.cc topology_test.cc
            LIBRARIES jerboa::grid_reference jerboa::tile_maker)
