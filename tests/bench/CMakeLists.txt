add_library(workload_program STATIC quartiles.c workload_program.c)
target_link_libraries(workload_program PUBLIC test_support)

add_executable(vulkan_workload vulkan_materials.c vulkan_workload.c)
target_link_libraries(vulkan_workload PRIVATE workload_program vulkan_client Threads::Threads)

add_executable(gles_workload gles_workload.c)
target_link_libraries(gles_workload PRIVATE workload_program gl_client)

add_small_layer(floor)

add_library(bench_workloads STATIC workload_list.c workloads.c ../streamline/listener.c)
target_compile_definitions(bench_workloads PRIVATE VULKAN_WORKLOAD="$<TARGET_FILE:vulkan_workload>"
                                                   GLES_WORKLOAD="$<TARGET_FILE:gles_workload>"
                                                   FAKE_MALI_LIBRARY="$<TARGET_FILE:fake_mali>"
                                                   FLOOR_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/layers")
target_link_libraries(bench_workloads PUBLIC test_support
                                      PRIVATE counted gl_checks uses_null_driver vulkan_headers)
add_dependencies(bench_workloads vulkan_workload gles_workload fake_mali floor_layer
                 VkLayer_tilemeter tilemeter_gles tilemeter)

add_executable(bench bench.c)
target_link_libraries(bench PRIVATE bench_workloads workload_program)

add_executable(bench_smoke_test smoke_test.c)
target_link_libraries(bench_smoke_test PRIVATE bench_workloads)
add_test(NAME bench.smoke COMMAND bench_smoke_test)

add_subdirectory(tool)
