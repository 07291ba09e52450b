find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
find_program(SPIRV_LINK spirv-link REQUIRED)

set(compiled_shaders "")
macro(compile_shaders environment)
  foreach(shader ${ARGN})
    add_custom_command(OUTPUT ${shader}.spv DEPENDS ${shader} counter.glsl graph.glsl
                       COMMAND ${GLSLANG_VALIDATOR} --quiet --target-env ${environment}
                               -o ${shader}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
    list(APPEND compiled_shaders ${shader}.spv)
  endforeach()
endmacro()

compile_shaders(vulkan1.0 flat.frag forward.geom gradient.frag patch.tesc patch.tese triangle.vert)
compile_shaders(vulkan1.0 attributes.vert cover.vert depth.frag discard.frag early.frag feedback.vert
                filter.comp lookup.vert sample.frag sample_two.frag storage.frag)
compile_shaders(vulkan1.0 graph.vert graph_plain.frag graph_sample.frag)
compile_shaders(vulkan1.2 count.comp count.frag count.rgen nothing.rmiss one.task triangle.mesh)

add_custom_command(OUTPUT two_stages.spv DEPENDS triangle.vert.spv flat.frag.spv
                   COMMAND ${SPIRV_LINK} -o two_stages.spv triangle.vert.spv flat.frag.spv)
add_custom_target(scene_shaders DEPENDS ${compiled_shaders} two_stages.spv)
