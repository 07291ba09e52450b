pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
find_program(TILEMETER_PROTOC_C protoc-c REQUIRED)

add_custom_command(OUTPUT perfetto.pb-c.c perfetto.pb-c.h
  COMMAND ${TILEMETER_PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR}
          --c_out=${CMAKE_CURRENT_BINARY_DIR} perfetto.proto
  DEPENDS perfetto.proto VERBATIM)
add_library(perfetto_proto STATIC perfetto.pb-c.c)
target_include_directories(perfetto_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(perfetto_proto PUBLIC PkgConfig::PROTOBUF_C)

target_sources(tool_parts PRIVATE
  align.c column_names.c csv_rows.c import.c import_csv.c import_perfetto.c input.c number.c sheet.c
  store.c store_read.c store_write.c trace_clocks.c trace_counters.c trace_packets.c
  trace_sequence.c)
target_link_libraries(tool_parts PUBLIC perfetto_proto PkgConfig::ZLIB m)
