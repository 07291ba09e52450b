# A copy of an interposer whose calls of the listed functions go through probe.c.
function(add_probed name interposer)
  cmake_parse_arguments(PARSE_ARGV 2 probed "" "" "SOURCES;WRAPS")
  add_library(${name} SHARED $<TARGET_OBJECTS:${interposer}> probe.c ${probed_SOURCES})
  target_link_libraries(${name} PRIVATE $<TARGET_PROPERTY:${interposer},LINK_LIBRARIES>)
  target_link_options(${name} PRIVATE LINKER:-z,nodelete)
  foreach(function malloc calloc realloc free strdup strndup write pthread_create
                   pthread_mutex_lock cap_encoder_take ${probed_WRAPS})
    target_link_options(${name} PRIVATE LINKER:--wrap=${function})
  endforeach()
endfunction()

add_probed(probed_shim tilemeter_gles)
add_probed(probed_layer VkLayer_tilemeter SOURCES probe_vulkan.c
           WRAPS layer_dispatch_load layer_device_hook)
file(GENERATE OUTPUT layers/probed_layer.json CONTENT [[{
  "file_format_version": "1.1.0",
  "layer": {
    "name": "VK_LAYER_TILEMETER_probed", "type": "GLOBAL", "description": "With faults",
    "library_path": "$<TARGET_FILE:probed_layer>",
    "api_version": "1.3.0", "implementation_version": "1"
  }
}
]])

add_library(faulty_gl_driver MODULE faulty_gl.c ../gles/fake_driver/vendor.c)
target_link_libraries(faulty_gl_driver PRIVATE ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT faulty_gl.json CONTENT [[{
  "file_format_version": "1.0.0", "ICD": { "library_path": "$<TARGET_FILE:faulty_gl_driver>" }
}
]])

add_library(fault_tests OBJECT files.c kills.c main.c memory.c processes.c run.c summary.c sweeps.c)
target_link_libraries(fault_tests PUBLIC test_support capture fake_mali)

add_executable(faults_vulkan vulkan_app.c)
target_link_libraries(faults_vulkan PRIVATE fault_tests vulkan_client uses_null_driver)
add_dependencies(faults_vulkan probed_layer)

# Ahead of libEGL, the shim stands where a preloaded library would.
add_executable(faults_gles gles_app.c gles_files.c gles_leaks.c)
target_link_libraries(faults_gles PRIVATE probed_shim fault_tests gl_client PkgConfig::X11
                                          ${GLX_LIBRARY})
target_link_options(faults_gles PRIVATE LINKER:--no-as-needed)
add_dependencies(faults_gles faulty_gl_driver)

foreach(api vulkan gles)
  set_target_properties(faults_${api} PROPERTIES ENABLE_EXPORTS ON)
  target_compile_definitions(faults_${api} PRIVATE FAULTS_DIR="${CMAKE_CURRENT_BINARY_DIR}")
  foreach(group files kills memory processes sweeps threads)
    add_test(NAME faults.${api}.${group} COMMAND faults_${api} ${group}_*)
    set_tests_properties(faults.${api}.${group} PROPERTIES TIMEOUT 600)
  endforeach()
endforeach()
