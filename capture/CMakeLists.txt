find_path(TILEMETER_XXHASH_INCLUDE xxhash.h REQUIRED)

add_library(capture STATIC
  array.c definition.c encoder.c events.c files.c gpu_clock.c key.c label.c label_stack.c map.c
  platform.c reader.c recording.c remote.c settings.c shader.c stream.c stream_life.c ticker.c traffic.c
  file_thread.c reserve.c stream_write.c thread.c
  counters/counter.c counters/mali.c counters/mali_counters.c counters/mali_gpu.c
  counters/mali_prfcnt.c counters/mali_vinstr.c counters/sampler.c
  streamline/annotator.c streamline/link.c streamline/wire.c
  trial/output.c trial/plan.c trial/signature.c trial/trial.c trial/watch.c)
target_include_directories(capture SYSTEM PUBLIC ${TILEMETER_XXHASH_INCLUDE})
target_link_libraries(capture PUBLIC Threads::Threads)
