add_executable(gl_passes_test machine.c passes_test.c)
target_link_libraries(gl_passes_test PRIVATE test_support shim_model)
add_test(NAME unit.gl_passes COMMAND gl_passes_test)

find_file(TILEMETER_GL_REGISTRY gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)
add_executable(gl_registry_test registry_test.c signatures.c)
target_compile_definitions(gl_registry_test PRIVATE REGISTRY="${TILEMETER_GL_REGISTRY}")
target_link_libraries(gl_registry_test PRIVATE xml_registry shim_model)
add_test(NAME unit.gl_registry COMMAND gl_registry_test)
