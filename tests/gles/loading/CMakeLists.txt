pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
find_library(GLX_LIBRARY GLX REQUIRED)
find_library(SDL_LIBRARY libSDL2-2.0.so.0 REQUIRED)

add_library(loading_frames STATIC frames.c)
target_link_libraries(loading_frames PUBLIC test_support ${CMAKE_DL_LIBS})

add_executable(loading_test loading_test.c)
target_compile_definitions(loading_test PRIVATE LOADING_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(loading_test PRIVATE gl_checks)
add_test(NAME gles.loading COMMAND loading_test)
set_tests_properties(gles.loading PROPERTIES LABELS gles TIMEOUT 300)

# Builds loading_NAME from SOURCE, and links the libraries that follow.
function(add_loading_program name source)
  add_executable(loading_${name} ${source})
  target_link_libraries(loading_${name} PRIVATE loading_frames ${ARGN})
  add_dependencies(loading_test loading_${name})
endfunction()

add_library(self_resolving_egl SHARED self_resolving_egl.c)
target_link_libraries(self_resolving_egl PRIVATE -Wl,--no-as-needed PkgConfig::GLES)

add_loading_program(linked linked.c PkgConfig::GLES)
add_loading_program(dlopen dlopen.c)
add_loading_program(variables "dlopen.c;exported_variables.c" -rdynamic)
add_loading_program(proc_address proc_address.c)
add_loading_program(self_resolving self_resolving.c self_resolving_egl)
add_loading_program(epoxy epoxy.c PkgConfig::EPOXY)
add_loading_program(sdl sdl.c ${SDL_LIBRARY})
add_loading_program(glx glx.c ${GLX_LIBRARY} PkgConfig::X11)
add_loading_program(lookups lookups.c)

add_library(lookups_preload MODULE lookups_preload.c)
add_library(lookups_dependency SHARED lookups_dependency.c)
add_library(lookups_plugin MODULE lookups_plugin.c)
target_link_libraries(lookups_plugin PRIVATE lookups_dependency)
add_dependencies(loading_test lookups_preload lookups_plugin)

# A real Debug build, so that whatever flags it pins for its dlsym hook are tested too.
include(ExternalProject)
ExternalProject_Add(unoptimized_shim
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/debug
  CMAKE_ARGS -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0 -DCMAKE_INSTALL_LIBDIR=lib
             -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} --log-level=WARNING
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target tilemeter_gles
  BUILD_ALWAYS ON
  LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON
  INSTALL_COMMAND "")
add_dependencies(loading_test unoptimized_shim)
