pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive)
target_link_libraries(tool_parts PRIVATE PkgConfig::LIBARCHIVE)
target_sources(tool_parts PRIVATE
  adb.c app.c changes.c commands.c interruption.c libraries.c perfetto.c pull.c recording.c
  session.c unpack.c)
