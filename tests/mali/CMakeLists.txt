add_library(fake_mali SHARED fake_mali.c fake_prfcnt.c fake_vinstr.c)
target_link_libraries(fake_mali PRIVATE Threads::Threads)

add_executable(mali_test mali_test.c)
target_link_libraries(mali_test PRIVATE fake_mali test_support capture)
add_test(NAME mali.source COMMAND mali_test)
