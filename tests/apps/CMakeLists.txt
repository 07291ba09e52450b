add_executable(apps_test apps_test.c)
target_link_libraries(apps_test PRIVATE vulkan_stack)

# The apps are not built with the sanitizer, whose runtime must be the first library loaded.
if(TILEMETER_SANITIZE MATCHES address)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_compile_definitions(apps_test PRIVATE ASAN_RUNTIME="${asan_runtime}")
endif()

function(add_app_test app stack)
  add_test(NAME apps.${app}.${stack} COMMAND apps_test ${stack} ${app})
  set_tests_properties(apps.${app}.${stack} PROPERTIES
                       LABELS "apps;${stack}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

foreach(app vkcube ffmpeg_libplacebo ffmpeg_gblur mpv qt_quick godot_on_zink)
  add_app_test(${app} system)
endforeach()
add_app_test(vkcube current)
