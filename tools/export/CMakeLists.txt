target_sources(tool_parts PRIVATE
  executions.c export_csv.c export_perfetto.c export_samples.c
  gauge.c trace_writer.c)
