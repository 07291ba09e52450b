set(TILEMETER_CURRENT_VULKAN ${PROJECT_SOURCE_DIR}/.deps/vulkan CACHE PATH
    "Prefix that holds a current lavapipe, loader and validation layer")

# Scenes link the system's loader. The current stack replaces it when they run.
find_library(VULKAN_LOADER vulkan REQUIRED)
pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)
pkg_check_modules(TEST_XXHASH REQUIRED IMPORTED_TARGET libxxhash)
file(STRINGS ${TILEMETER_VULKAN_INCLUDE}/vulkan/vulkan_core.h have_current_headers
     REGEX "^#define VK_KHR_maintenance10 1")

add_subdirectory(shaders)

add_library(vulkan_stack STATIC harness/stack.c)
target_compile_definitions(vulkan_stack PRIVATE
                           TILEMETER_CURRENT_VULKAN="${TILEMETER_CURRENT_VULKAN}")
target_link_libraries(vulkan_stack PUBLIC test_support)

add_library(scene_harness STATIC
            harness/commands.c harness/descriptors.c harness/expect.c
            harness/gpu.c harness/main.c harness/pass.c harness/pipeline.c harness/render_pass.c
            harness/resources.c harness/statistics.c harness/steps.c harness/trials.c)
target_link_libraries(scene_harness PUBLIC counted vulkan_stack vulkan_headers ${VULKAN_LOADER}
                                           PkgConfig::TEST_XXHASH Threads::Threads)
add_dependencies(scene_harness scene_shaders)
if(have_current_headers)
  target_compile_definitions(scene_harness PRIVATE HAVE_CURRENT_HEADERS)
endif()

add_library(scene_window STATIC harness/window.c)
target_link_libraries(scene_window PUBLIC scene_harness PkgConfig::XCB)

# Builds SUBJECT.c, and tests it on each driver stack that follows.
function(add_scenes subject)
  add_executable(scenes_${subject} ${subject}.c)
  target_link_libraries(scenes_${subject} PRIVATE scene_harness)
  foreach(stack ${ARGN})
    add_test(NAME vulkan.${subject}.${stack} COMMAND scenes_${subject} ${stack})
    set_tests_properties(vulkan.${subject}.${stack} PROPERTIES
                         LABELS "vulkan;${stack}" SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endfunction()

foreach(subject attachments command_buffers draws frames isolated names processes
                published_figures shader_sources statistics submits transfers)
  add_scenes(${subject} system current)
endforeach()
target_link_libraries(scenes_isolated PRIVATE fake_mali)
target_link_libraries(scenes_frames PRIVATE scene_window)

# Findings do not depend on the driver.
foreach(subject estimates hints joins live_data)
  add_scenes(${subject} system)
endforeach()
add_scenes(waste system current) # only the current lavapipe poisons a discarded store

add_scenes(mesh_and_rays current)
add_scenes(unseen_reads current)
if(have_current_headers)
  add_scenes(recent_descriptors current)
  add_scenes(recent_extensions current)
  add_scenes(recent_statistics current)
else()
  message(STATUS "These Vulkan headers are too old for the scenes in recent_*.c")
endif()
