jerboa_test(load SOURCES folder_settings_test.cc load_world_test.cc LIBRARIES jerboa::solvers)
