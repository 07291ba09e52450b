# Vulkan and EGL are loaded at run time, so that the tool starts on a machine without them.
add_library(gpu STATIC compiler.c gl.c vulkan.c vulkan_device.c)
target_link_libraries(gpu PUBLIC vulkan_headers PkgConfig::GLIB ${CMAKE_DL_LIBS})
