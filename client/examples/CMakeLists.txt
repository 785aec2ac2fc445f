add_executable(example_game_loop game_loop.cc)
jerboa_configure(example_game_loop)
target_link_libraries(example_game_loop PRIVATE jerboa::client)
