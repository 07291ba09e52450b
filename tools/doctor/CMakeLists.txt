target_sources(tool_parts PRIVATE
  check_drivers.c check_tools.c checkup.c counter_list.c probe.c subject_gles.c subject_vulkan.c)
