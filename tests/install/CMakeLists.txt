add_executable(manual_test manual_test.c)
target_link_libraries(manual_test PRIVATE test_support)
add_test(NAME install.manual COMMAND manual_test)

add_executable(install_test install_test.c)
target_link_libraries(install_test PRIVATE test_support)
target_compile_definitions(install_test PRIVATE CMAKE="${CMAKE_COMMAND}" CPACK="${CMAKE_CPACK_COMMAND}"
  LIBDIR="${CMAKE_INSTALL_LIBDIR}" GLES_APP="$<TARGET_FILE:loading_linked>")
add_dependencies(install_test loading_linked)
# Libraries with sanitizers do not load into other people's programs, and are never packaged.
if(NOT TILEMETER_SANITIZE)
  foreach(way prefix deb tarball clone)
    add_test(NAME install.${way} COMMAND install_test "*${way}*")
    # CPack and `cmake --install` write to the build folder.
    set_tests_properties(install.${way} PROPERTIES RESOURCE_LOCK packaging TIMEOUT 900)
  endforeach()
endif()
