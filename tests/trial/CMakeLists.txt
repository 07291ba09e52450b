add_executable(trial_vulkan_test app.c output_scenes.c poison_scenes.c vulkan_test.c)
target_link_libraries(trial_vulkan_test PRIVATE scene_window)
add_small_layer(witness)
add_dependencies(trial_vulkan_test witness_layer)
target_compile_definitions(trial_vulkan_test PRIVATE
                           TEST_LAYERS="${CMAKE_CURRENT_BINARY_DIR}/layers")
foreach(stack system current)
  add_test(NAME trial.vulkan.${stack} COMMAND trial_vulkan_test ${stack})
  set_tests_properties(trial.vulkan.${stack} PROPERTIES
                       LABELS "vulkan;${stack}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
