pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.62)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
find_library(TILEMETER_CSV_LIBRARY csv REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/shader_libraries.cmake)
add_library(reflection STATIC reflect.c reflect_glsl.c reflect_scan.c reflect_spirv.c)
target_link_libraries(reflection PUBLIC shader_libraries PkgConfig::GLIB)

# Everything but main(), so that tests can link it.
add_library(tool_parts STATIC
  capture.c cli.c command_report.c command_run.c command_shaders.c distribution.c finding.c frames.c json.c
  launch.c pass.c pass_table.c report_csv.c report_json.c report_table.c roles.c shader_catalog.c
  stream.c table.c text.c words.c reasons.c)
target_sources(tool_parts PRIVATE
  estimate.c findings_text.c graph.c image.c links.c rules_hints.c rules_traffic.c shader_access.c
  site.c pass_ids.c stream_summary.c gl_advice.c)
target_sources(tool_parts PRIVATE gpu_estimate.c gpu_profiles.c gpu_report.c)
target_link_libraries(tool_parts PUBLIC capture reflection PkgConfig::GLIB PkgConfig::JANSSON
                      ${TILEMETER_CSV_LIBRARY})
target_sources(tool_parts PRIVATE
  caveats.c check.c check_output.c command_check.c command_diff.c diff.c diff_json.c diff_table.c
  likeness.c page_data.c pass_match.c report_html.c stream_diff.c timeline.c typical.c)
add_subdirectory(page)
target_link_libraries(tool_parts PRIVATE page)

file(RELATIVE_PATH manifest_from_tool /${CMAKE_INSTALL_BINDIR}
     /${MANIFEST_DIR}/explicit_layer.d/VkLayer_tilemeter.json)
file(RELATIVE_PATH shim_from_tool /${CMAKE_INSTALL_BINDIR}
     /${CMAKE_INSTALL_LIBDIR}/libtilemeter_gles.so)
target_compile_definitions(tool_parts PRIVATE LAYER_NAME="${LAYER_NAME}"
                           LAYER_MANIFEST_FROM_TOOL="${manifest_from_tool}"
                           SHIM_FROM_TOOL="${shim_from_tool}")

add_executable(tilemeter main.c)
target_link_libraries(tilemeter PRIVATE tool_parts)
set_target_properties(tilemeter PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
install(TARGETS tilemeter)
