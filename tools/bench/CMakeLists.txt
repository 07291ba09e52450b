target_sources(tool_parts PRIVATE
  command.c gl_backend.c gl_resources.c measure.c options.c output.c scene.c usage.c values.c
  vulkan_backend.c vulkan_memory.c vulkan_resources.c)
