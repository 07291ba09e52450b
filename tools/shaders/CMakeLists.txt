# Beside Jansson, which cannot stream: its tree of 50,000 shaders' statistics takes seconds to build.
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET GLOBAL yajl>=2)
target_link_libraries(tool_parts PRIVATE PkgConfig::YAJL)

target_sources(tool_parts PRIVATE
  commands.c export.c list.c show.c
  compile.c figures.c malioc.c stats.c usage.c vulkan_compiler.c
  statistics.c statistics_from_json.c statistics_from_log.c store.c
  compare.c comparison.c comparison_json.c comparison_text.c pairing.c student.c)
