find_path(TILEMETER_GLES_INCLUDE GLES3/gl32.h REQUIRED)
find_path(TILEMETER_EGL_INCLUDE EGL/egl.h REQUIRED)

# Pass inference, which makes no GL call and is tested without a driver.
add_library(shim_model STATIC formats.c images.c number_set.c passes.c plan.c program_note.c target.c)
target_include_directories(shim_model SYSTEM PUBLIC ${TILEMETER_GLES_INCLUDE})
target_link_libraries(shim_model PUBLIC capture)

add_interposer(tilemeter_gles
  accesses.c app_queries.c context.c draws.c driver.c edges.c egl.c errors.c framebuffer_reads.c
  framebuffers.c hooks.c labels.c program_binaries.c programs.c reflection.c resources.c shaders.c
  texture_storage.c textures.c timers.c transfers.c units.c vertex_arrays.c window_system.c)
add_subdirectory(counters)
add_subdirectory(trial)
target_include_directories(tilemeter_gles SYSTEM PRIVATE ${TILEMETER_EGL_INCLUDE})
target_link_libraries(tilemeter_gles PRIVATE shim_model ${CMAKE_DL_LIBS})

if(TILEMETER_ANDROID)
  target_sources(tilemeter_gles PRIVATE android.c)
else()
  find_path(TILEMETER_XCB_INCLUDE xcb/xcb.h REQUIRED)
  target_sources(tilemeter_gles PRIVATE dlsym.c glx.c loader.c symbols.c)
  target_include_directories(tilemeter_gles SYSTEM PRIVATE ${TILEMETER_XCB_INCLUDE})
  # A preloaded library has its thread-local data in the static block, one instruction away.
  target_compile_options(tilemeter_gles PRIVATE -ftls-model=initial-exec)
  set_source_files_properties(dlsym.c symbols.c PROPERTIES COMPILE_OPTIONS
                              "-O2;-foptimize-sibling-calls;-fno-sanitize=all")
endif()
