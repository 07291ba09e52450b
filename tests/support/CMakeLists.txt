add_library(test_support STATIC display.c files.c findings.c process.c test.c tool.c)
target_compile_definitions(test_support PUBLIC TILEMETER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                               TILEMETER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC PkgConfig::TEST_LIBRARIES)

add_library(counted STATIC counted.c)
target_link_libraries(counted PUBLIC test_support PRIVATE capture)
