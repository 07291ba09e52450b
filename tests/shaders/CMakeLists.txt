pkg_check_modules(STAND_IN REQUIRED IMPORTED_TARGET glib-2.0 jansson)
set(stand_in_dir ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
add_executable(malioc_stand_in malioc_stand_in.c)
target_link_libraries(malioc_stand_in PRIVATE PkgConfig::STAND_IN)
set_target_properties(malioc_stand_in PROPERTIES
                      OUTPUT_NAME malioc RUNTIME_OUTPUT_DIRECTORY ${stand_in_dir})

add_library(shader_games STATIC game.c)
target_link_libraries(shader_games PUBLIC scripted_capture tool_parts)
target_compile_definitions(shader_games PRIVATE STAND_IN_DIR="${stand_in_dir}")
add_dependencies(shader_games malioc_stand_in)

foreach(name compare_captures compare_logs export list pool stats)
  add_executable(shaders_${name}_test ${name}_test.c)
  target_link_libraries(shaders_${name}_test PRIVATE shader_games)
  add_test(NAME shaders.${name} COMMAND shaders_${name}_test)
endforeach()

add_executable(large_corpus large_corpus.c)
target_link_libraries(large_corpus PRIVATE shader_games)
