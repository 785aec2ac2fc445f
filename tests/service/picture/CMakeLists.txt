jerboa_test(picture SOURCES picture_test.cc LIBRARIES jerboa::picture PkgConfig::stb)
