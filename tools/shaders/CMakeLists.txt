target_sources(tool_parts PRIVATE
  commands.c figures.c list.c vulkan_compiler.c)
