pkg_check_modules(GLES REQUIRED IMPORTED_TARGET GLOBAL egl glesv2)
pkg_check_modules(X11 REQUIRED IMPORTED_TARGET GLOBAL x11)
pkg_check_modules(GL_TEST_XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

add_subdirectory(fake_driver)

add_library(gl_client STATIC client/context.c client/drawing.c)
target_link_libraries(gl_client PUBLIC test_support PkgConfig::GLES PRIVATE PkgConfig::X11)

add_library(gl_checks STATIC harness/driver.c harness/expect.c harness/zink.c)
target_compile_definitions(gl_checks PUBLIC
    TILEMETER_SHIM="${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/libtilemeter_gles.so")
target_link_libraries(gl_checks PUBLIC test_support PRIVATE vulkan_stack PkgConfig::GL_TEST_XXHASH)
add_dependencies(gl_checks fake_gl_driver null_gl_driver)

add_library(gl_scene_harness STATIC harness/main.c harness/observe.c harness/steps.c)
target_link_libraries(gl_scene_harness PUBLIC gl_checks gl_client Threads::Threads)

foreach(subject attachments clears contexts desktop draws hidden invalidates labels multisampling
                shaders splits surfaces transfers)
  add_executable(gl_scenes_${subject} ${subject}.c)
  target_link_libraries(gl_scenes_${subject} PRIVATE gl_scene_harness)
  foreach(driver llvmpipe zink)
    add_test(NAME gles.${subject}.${driver} COMMAND gl_scenes_${subject} ${driver})
    set_tests_properties(gles.${subject}.${driver} PROPERTIES LABELS "gles;${driver}" TIMEOUT 300)
  endforeach()
endforeach()

find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
set(spirv_file ${CMAKE_CURRENT_BINARY_DIR}/empty.comp.spv)
add_custom_command(OUTPUT ${spirv_file} DEPENDS empty.comp
                   COMMAND ${GLSLANG_VALIDATOR} --quiet -G -o ${spirv_file}
                           ${CMAKE_CURRENT_SOURCE_DIR}/empty.comp)
target_sources(gl_scenes_shaders PRIVATE ${spirv_file})
target_compile_definitions(gl_scenes_shaders PRIVATE SPIRV_FILE="${spirv_file}")

# Findings do not depend on the driver.
foreach(subject estimates joins live_data rejected_state trials unseen_reads verify waste)
  add_executable(gl_scenes_${subject} ${subject}.c)
  target_link_libraries(gl_scenes_${subject} PRIVATE gl_scene_harness)
  add_test(NAME gles.${subject}.llvmpipe COMMAND gl_scenes_${subject} llvmpipe)
  set_tests_properties(gles.${subject}.llvmpipe PROPERTIES LABELS "gles;llvmpipe" TIMEOUT 300)
endforeach()

add_executable(gl_scenes_counters counters.c)
target_link_libraries(gl_scenes_counters PRIVATE gl_scene_harness fake_mali)
add_test(NAME gles.counters.llvmpipe COMMAND gl_scenes_counters llvmpipe)
set_tests_properties(gles.counters.llvmpipe PROPERTIES LABELS "gles;llvmpipe" TIMEOUT 300)

target_link_libraries(gl_scenes_verify PRIVATE PkgConfig::PNG)

foreach(call clCreateFromGLTexture clGetExtensionFunctionAddressForPlatform)
  add_library(${call} MODULE interop_plugin.c)
  target_compile_definitions(${call} PRIVATE IMPORTED=${call})
  target_link_options(${call} PRIVATE LINKER:-z,lazy)
  add_dependencies(gl_scenes_unseen_reads ${call})
endforeach()
add_library(opencl_loader MODULE opencl_loader.c)
set_target_properties(opencl_loader PROPERTIES OUTPUT_NAME OpenCL)
add_dependencies(gl_scenes_unseen_reads opencl_loader)
target_compile_definitions(gl_scenes_unseen_reads PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(loading)
