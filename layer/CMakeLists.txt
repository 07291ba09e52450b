include(${PROJECT_SOURCE_DIR}/cmake/known_extensions.cmake)
write_known_extensions(${TILEMETER_VULKAN_INCLUDE} ${CMAKE_CURRENT_SOURCE_DIR}/commands.def
                       ${CMAKE_CURRENT_BINARY_DIR}/known_extensions.inc)
include(${PROJECT_SOURCE_DIR}/cmake/structure_sizes.cmake)
write_structure_sizes(${TILEMETER_VULKAN_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR}/structure_sizes.inc)

# The tables that are tested without a driver.
add_library(layer_tables STATIC chains.c extensions.c formats.c stages.c)
target_include_directories(layer_tables PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(layer_tables PUBLIC vulkan_headers)

add_interposer(VkLayer_tilemeter
  app_queries.c barriers.c bindings.c command_buffer.c descriptor_sets.c descriptor_writes.c
  device.c device_masks.c dispatch.c draw_state.c draws.c entry.c images.c instance.c labels.c
  objects.c own_objects.c pass_edges.c pipelines.c query_pools.c queue.c readback.c render_passes.c
  rendering.c result_copy.c result_ring.c set_layouts.c set_uses.c shaders.c submit.c swapchains.c
  transfers.c workloads.c)
target_link_libraries(VkLayer_tilemeter PRIVATE layer_tables)
if(TILEMETER_ANDROID)
  target_sources(VkLayer_tilemeter PRIVATE android.c)
  target_compile_definitions(VkLayer_tilemeter PRIVATE LAYER_NAME="${LAYER_NAME}")
else()
  target_sources(VkLayer_tilemeter PRIVATE negotiate.c)
  target_link_libraries(VkLayer_tilemeter PRIVATE ${CMAKE_DL_LIBS})
endif()
add_subdirectory(counters)
add_subdirectory(trial)
