target_sources(tool_parts PRIVATE
  attribution.c counter.c derived.c fit.c kept_sums.c measured.c models.c names.c overlap.c
  recorded.c sampled.c slices.c stages.c twins.c)
