add_executable(gl_apps_test gl_apps_test.c)
target_link_libraries(gl_apps_test PRIVATE gl_checks)

set(TILEMETER_PIGLIT_DIR /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit CACHE PATH
    "Folder that holds piglit's bin folder")
add_executable(piglit_test piglit_test.c)
target_compile_definitions(piglit_test PRIVATE PIGLIT_DIR="${TILEMETER_PIGLIT_DIR}")
target_link_libraries(piglit_test PRIVATE gl_checks)

# These programs are not built with a sanitizer, and the scenes cover the shim under one.
if(TILEMETER_SANITIZE)
  message(STATUS "GL programs that are not ours are tested in builds without a sanitizer")
  return()
endif()

foreach(test glmark2.llvmpipe glmark2.zink glmark2_validates mpv.llvmpipe mpv.zink
             gstreamer.llvmpipe love_over_egl.llvmpipe love_over_egl.zink
             love_over_glx.llvmpipe godot.llvmpipe godot.zink)
  add_test(NAME apps.gl.${test} COMMAND gl_apps_test ${test})
  set_tests_properties(apps.gl.${test} PROPERTIES LABELS "apps;gles" TIMEOUT 300)
endforeach()

add_test(NAME apps.gl.piglit COMMAND piglit_test)
set_tests_properties(apps.gl.piglit PROPERTIES LABELS "apps;gles;piglit" TIMEOUT 300)
