# `tilemeter android` against a stand-in adb. These folders are all of the PATH on either side, so
# that no test can reach a real adb, or this machine's own ps and killall.
find_program(TILEMETER_MKSH mksh REQUIRED)
find_program(TILEMETER_TOYBOX toybox REQUIRED)
set(host_bin ${CMAKE_CURRENT_BINARY_DIR}/host)
set(phone_bin ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${host_bin} ${phone_bin})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/adb ${host_bin}/adb SYMBOLIC)
file(CREATE_LINK ${TILEMETER_TOYBOX} ${host_bin}/toybox SYMBOLIC)
file(CREATE_LINK ${TILEMETER_MKSH} ${phone_bin}/sh SYMBOLIC)
foreach(name cat chmod cp date du env grep head ln ls mkdir mv printf rm rmdir sed tar)
  file(CREATE_LINK ${TILEMETER_TOYBOX} ${phone_bin}/${name} SYMBOLIC)
endforeach()
foreach(name am cmd dumpsys getprop gpu_counter_producer killall logcat perfetto pidof pm ps
             run-as setprop settings)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/commands ${phone_bin}/${name} SYMBOLIC)
endforeach()

add_library(phone STATIC phone.c)
target_link_libraries(phone PUBLIC synthetic_capture)
target_compile_definitions(phone PUBLIC HOST_BIN="${host_bin}" PRIVATE PHONE_BIN="${phone_bin}"
  LAYER="$<TARGET_FILE:VkLayer_tilemeter>" SHIM="$<TARGET_FILE:tilemeter_gles>")
add_dependencies(phone tilemeter VkLayer_tilemeter tilemeter_gles)

foreach(name run restore perfetto game)
  add_executable(phone_${name}_test ${name}_test.c)
  target_link_libraries(phone_${name}_test PRIVATE phone)
  add_test(NAME phone.${name} COMMAND phone_${name}_test)
endforeach()

add_executable(phone_game game.c)
target_link_libraries(phone_game PRIVATE gl_client)
target_link_libraries(phone_game_test PRIVATE gl_checks)
target_compile_definitions(phone_game_test PRIVATE GAME="$<TARGET_FILE:phone_game>")
add_dependencies(phone_game_test phone_game)
