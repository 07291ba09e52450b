add_executable(long_capture long_capture.c level.c outside_samples.c)
target_link_libraries(long_capture PRIVATE shader_games)

add_executable(tool_bench tool_bench.c)
target_compile_definitions(tool_bench PRIVATE LONG_CAPTURE="$<TARGET_FILE:long_capture>"
                           STAND_IN_DIR="$<TARGET_FILE_DIR:malioc_stand_in>")
target_link_libraries(tool_bench PRIVATE bench_workloads)
add_dependencies(tool_bench long_capture tilemeter tilemeter_gles VkLayer_tilemeter)
add_test(NAME bench.tool COMMAND tool_bench 1)
