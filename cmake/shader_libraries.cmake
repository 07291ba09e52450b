# SPIRV-Cross, SPIRV-Tools and glslang, as the target shader_libraries.
pkg_check_modules(SPIRV_CROSS REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
pkg_check_modules(GLSLANG REQUIRED spirv glslang SPIRV-Tools)
find_library(TILEMETER_GLSLANG_LIMITS glslang-default-resource-limits
             HINTS ${GLSLANG_LIBRARY_DIRS} REQUIRED)

# Debian's are static C++ libraries, which their pkg-config files list in no workable order.
add_library(shader_libraries INTERFACE)
target_include_directories(shader_libraries SYSTEM INTERFACE ${GLSLANG_INCLUDE_DIRS})
target_link_libraries(shader_libraries INTERFACE PkgConfig::SPIRV_CROSS
  -Wl,--start-group ${TILEMETER_GLSLANG_LIMITS} ${GLSLANG_LINK_LIBRARIES} -Wl,--end-group stdc++ m)
