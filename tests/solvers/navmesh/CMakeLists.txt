jerboa_test(navmesh SOURCES blots_test.cc instance_test.cc path_test.cc reference_test.cc
                            shortest_test.cc sight_test.cc small_queries_test.cc tactics_test.cc
            LIBRARIES jerboa::mesh_bench jerboa::tile_maker)

jerboa_test(mesh_reload THREADED SOURCES reload_test.cc
            LIBRARIES jerboa::catalog jerboa::mesh_bench jerboa::tile_maker)

if(JERBOA_SERVICE)
  jerboa_test(mesh_served SOURCES served_test.cc LIBRARIES jerboa::real_server)
endif()
