target_sources(tool_parts PRIVATE
  command.c fixes.c inherit.c log.c outcome.c picture.c planner.c proof.c runs.c sightings.c
  try.c verify.c verify_output.c)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng>=1.6)
target_link_libraries(tool_parts PRIVATE PkgConfig::PNG m)
