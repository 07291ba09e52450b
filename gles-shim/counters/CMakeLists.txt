target_sources(tilemeter_gles PRIVATE counting.c isolation.c monitors.c statistics.c)
