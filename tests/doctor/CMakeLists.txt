add_library(bad_driver MODULE bad_driver.c)

add_executable(doctor_test doctor_test.c)
target_link_libraries(doctor_test PRIVATE gl_checks uses_null_driver)
target_compile_definitions(doctor_test PRIVATE BAD_DRIVER="$<TARGET_FILE:bad_driver>"
                                               FAKE_MALI="$<TARGET_FILE:fake_mali>"
                                               GLES_APP="$<TARGET_FILE:phone_game>")
add_dependencies(doctor_test bad_driver fake_mali phone_game tilemeter VkLayer_tilemeter
                 tilemeter_gles)
add_test(NAME doctor COMMAND doctor_test)
