if(TARGET jerboa::npc)
  jerboa_test(npc SOURCES avoidance_test.cc decisions_test.cc movement_test.cc move_to_test.cc
              LIBRARIES jerboa::npc)
endif()
