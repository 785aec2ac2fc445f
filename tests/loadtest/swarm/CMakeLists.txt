if(JERBOA_SERVICE)
  jerboa_test(swarm SOURCES swarm_test.cc LIBRARIES jerboa::swarm jerboa::server)
endif()
