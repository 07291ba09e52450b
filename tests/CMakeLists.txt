pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL cmocka jansson)

add_subdirectory(support)
add_subdirectory(null_driver)
add_subdirectory(bench)
add_subdirectory(guest)
add_subdirectory(unit)
add_subdirectory(cli)
