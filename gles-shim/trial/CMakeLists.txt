target_sources(tilemeter_gles PRIVATE calls.c drops.c invalidate.c outputs.c poison.c)
