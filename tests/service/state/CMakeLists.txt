jerboa_test(state
  SOURCES state_test.cc
  LIBRARIES jerboa::grid_reference jerboa::state
  THREADED)
