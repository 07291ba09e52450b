find_path(TILEMETER_XXHASH_INCLUDE xxhash.h REQUIRED)

add_library(capture STATIC
  array.c counter_records.c definition.c encoder.c events.c file_thread.c files.c gpu_clock.c key.c
  label.c label_stack.c map.c platform.c reader.c recording.c remote.c reserve.c settings.c shader.c
  shader_order.c stream.c stream_life.c stream_write.c thread.c ticker.c traffic.c trial_records.c
  visit.c
  counters/counter.c counters/mali.c counters/mali_counters.c counters/mali_gpu.c
  counters/mali_prfcnt.c counters/mali_vinstr.c counters/sampler.c
  streamline/annotator.c streamline/link.c streamline/wire.c
  trial/output.c trial/plan.c trial/signature.c trial/trial.c trial/watch.c)
target_include_directories(capture SYSTEM PUBLIC ${TILEMETER_XXHASH_INCLUDE})
target_link_libraries(capture PUBLIC Threads::Threads)
