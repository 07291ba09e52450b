add_executable(vulkan_workload vulkan_workload.c)
target_link_libraries(vulkan_workload PRIVATE vulkan_client Threads::Threads)

add_library(bench_workloads STATIC workloads.c)
target_compile_definitions(bench_workloads PRIVATE VULKAN_WORKLOAD="$<TARGET_FILE:vulkan_workload>")
target_link_libraries(bench_workloads PUBLIC test_support PRIVATE uses_null_driver vulkan_headers)
add_dependencies(bench_workloads vulkan_workload)

add_executable(bench bench.c)
target_link_libraries(bench PRIVATE bench_workloads)

add_executable(bench_smoke_test smoke_test.c)
target_link_libraries(bench_smoke_test PRIVATE bench_workloads)
add_test(NAME bench.smoke COMMAND bench_smoke_test)
