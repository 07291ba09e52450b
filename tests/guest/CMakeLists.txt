pkg_check_modules(GUEST_XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_library(guest_support STATIC counting.c guest.c scene.c)
target_link_libraries(guest_support PUBLIC counted vulkan_client Threads::Threads
                                    PRIVATE uses_null_driver PkgConfig::GUEST_XXHASH)

foreach(subject commands forwarding frames handles host ignored_state isolation labels lifetime
                queries queues shaders specialization timing)
  add_executable(guest_${subject} ${subject}.c)
  target_link_libraries(guest_${subject} PRIVATE guest_support)
  add_test(NAME guest.${subject} COMMAND guest_${subject})
endforeach()

target_compile_definitions(
  guest_forwarding PRIVATE VULKAN_CORE_HEADER="${TILEMETER_VULKAN_INCLUDE}/vulkan/vulkan_core.h")
target_link_libraries(guest_lifetime PRIVATE capture)
target_link_libraries(guest_isolation PRIVATE fake_mali)
set_target_properties(guest_isolation guest_lifetime PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(guest_host PRIVATE LAYER_LIBRARY="$<TARGET_FILE:VkLayer_tilemeter>")

add_small_layer(refusing)
add_small_layer(watching)
target_compile_definitions(guest_support PUBLIC TEST_LAYERS="${CMAKE_CURRENT_BINARY_DIR}/layers")
add_dependencies(guest_labels refusing_layer)
add_dependencies(guest_forwarding watching_layer)
