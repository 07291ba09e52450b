target_sources(tool_parts PRIVATE
  glsl_to_vulkan.c layout.c module.c module_limits.c partners.c pipeline.c render_pass.c varyings.c)
