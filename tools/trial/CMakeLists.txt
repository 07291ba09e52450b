target_sources(tool_parts PRIVATE
  command.c fixes.c log.c outcome.c planner.c sightings.c try.c)
