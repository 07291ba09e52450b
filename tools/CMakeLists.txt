pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.62)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
find_library(TILEMETER_CSV_LIBRARY csv REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/shader_libraries.cmake)
add_library(reflection STATIC
  reflect/glsl.c reflect/reflect.c reflect/reflect_glsl.c
  reflect/reflect_entry_point.c reflect/reflect_scan.c reflect/reflect_spirv.c
  worker.c)
target_link_libraries(reflection PUBLIC shader_libraries PkgConfig::GLIB)

# Everything but main(), so that tests can link it.
add_library(tool_parts STATIC
  cli.c command_check.c command_diff.c command_report.c command_run.c command_shaders.c launch.c
  capture_request.c files.c pool.c program.c progress.c text_file.c
  command_counters.c command_export.c analysis/replay.c compare/diff_counters.c
  findings/rules_counters.c report/counters_csv.c report/counters_json.c report/counters_text.c
  report/csv.c report/digits.c
  analysis/capture.c analysis/distribution.c analysis/estimate.c analysis/frames.c
  analysis/gpu_estimate.c analysis/gpu_profiles.c analysis/pass.c analysis/pass_ids.c
  analysis/pass_work.c analysis/read_ahead.c analysis/spill.c
  analysis/roles.c analysis/shader_catalog.c analysis/stream.c analysis/stream_load.c
  analysis/stream_summary.c analysis/timeline.c analysis/typical.c
  findings/finding.c findings/gl_advice.c findings/graph.c findings/image.c findings/links.c
  findings/rules_hints.c findings/rules_shaders.c findings/rules_traffic.c
  findings/shader_access.c findings/site.c
  report/findings_text.c report/gpu_report.c report/json.c report/page_data.c report/pass_table.c
  report/reasons.c report/report_csv.c report/report_html.c report/report_json.c
  report/report_table.c report/table.c report/text.c report/words.c
  compare/caveats.c compare/check.c compare/check_output.c compare/diff.c compare/diff_json.c
  compare/diff_table.c compare/likeness.c compare/pass_match.c compare/stream_diff.c)
add_subdirectory(bench)
add_subdirectory(counters)
add_subdirectory(export)
add_subdirectory(import)
add_subdirectory(android)
add_subdirectory(doctor)
add_subdirectory(gpu)
target_link_libraries(tool_parts PUBLIC gpu)
add_subdirectory(manual)
add_subdirectory(page)
add_subdirectory(pipeline)
add_subdirectory(shaders)
add_subdirectory(trial)
target_link_libraries(tool_parts PRIVATE page
  PUBLIC capture reflection PkgConfig::GLIB PkgConfig::JANSSON ${TILEMETER_CSV_LIBRARY})

file(RELATIVE_PATH manifest_from_tool /${CMAKE_INSTALL_BINDIR}
     /${MANIFEST_DIR}/explicit_layer.d/VkLayer_tilemeter.json)
file(RELATIVE_PATH shim_from_tool /${CMAKE_INSTALL_BINDIR}
     /${CMAKE_INSTALL_LIBDIR}/libtilemeter_gles.so)
target_compile_definitions(tool_parts PRIVATE LAYER_NAME="${LAYER_NAME}"
                           LAYER_MANIFEST_FROM_TOOL="${manifest_from_tool}"
                           SHIM_FROM_TOOL="${shim_from_tool}")

add_executable(tilemeter main.c)
target_link_libraries(tilemeter PRIVATE manual tool_parts)
set_target_properties(tilemeter PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
install(TARGETS tilemeter)
include(manual/generated_files.cmake)
