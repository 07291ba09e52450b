find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
find_library(VULKAN_LOADER vulkan REQUIRED)

add_library(vulkan_client STATIC device.c pipelines.c targets.c)
target_include_directories(vulkan_client PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vulkan_client PUBLIC test_support vulkan_headers ${VULKAN_LOADER})

foreach(shader empty.comp empty.rgen plain.frag specialized.comp textured.frag triangle.vert)
  add_custom_command(
    OUTPUT ${shader}.inc
    COMMAND ${GLSLANG_VALIDATOR} --quiet --target-env vulkan1.2 -x -o ${shader}.inc
            ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader})
  target_sources(vulkan_client PRIVATE ${shader}.inc)
endforeach()
