add_library(null_driver MODULE commands.c device.c entry.c environment.c instance.c objects.c
                               queries.c queue.c shaders.c waits.c work.c)
target_link_libraries(null_driver PRIVATE vulkan_headers Threads::Threads ${CMAKE_DL_LIBS})
# Ignoring its arguments is what this driver is for.
target_compile_options(null_driver PRIVATE -Wno-unused-parameter)

set(manifest ${CMAKE_CURRENT_BINARY_DIR}/null_driver.json)
file(GENERATE OUTPUT ${manifest} CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": { "library_path": "$<TARGET_FILE:null_driver>", "api_version": "1.3.0" }
}
]])

# Programs that link this find the manifest in NULL_DRIVER_MANIFEST.
add_library(uses_null_driver INTERFACE)
target_compile_definitions(uses_null_driver INTERFACE NULL_DRIVER_MANIFEST="${manifest}")
add_dependencies(uses_null_driver null_driver)

add_subdirectory(client)

# Builds NAME_layer.c as VK_LAYER_TILEMETER_NAME, with a manifest in the caller's folder `layers`.
function(add_small_layer name)
  add_library(${name}_layer MODULE ${name}_layer.c ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/small_layer.c)
  target_link_libraries(${name}_layer PRIVATE vulkan_headers)
  string(CONFIGURE [[{
  "file_format_version": "1.1.0",
  "layer": {
    "name": "VK_LAYER_TILEMETER_@name@", "type": "GLOBAL", "description": "For tests",
    "library_path": "$<TARGET_FILE:@name@_layer>",
    "api_version": "1.3.0", "implementation_version": "1"
  }
}
]] manifest @ONLY)
  file(GENERATE OUTPUT layers/${name}_layer.json CONTENT "${manifest}")
endfunction()
