if(TARGET jerboa::venue_audit)
  jerboa_test(graph SOURCES route_test.cc venue_audit_test.cc waypoint_test.cc
              LIBRARIES jerboa::venue_audit)
endif()
if(JERBOA_SERVICE)
  jerboa_test(served_venue SOURCES served_test.cc LIBRARIES jerboa::real_server)
endif()
