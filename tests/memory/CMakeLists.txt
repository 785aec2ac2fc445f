jerboa_test(memory SOURCES memory_test.cc LIBRARIES jerboa::memory)
