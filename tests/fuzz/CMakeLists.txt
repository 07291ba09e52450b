add_library(fuzz_harnesses OBJECT
  android.c capture.c capture_seeds.c harness.c imports.c malioc.c mutate.c shader.c small_files.c
  statistics.c tar.c)
target_link_libraries(fuzz_harnesses PUBLIC counter_worlds shader_games layer_tables shim_model)
target_link_options(fuzz_harnesses INTERFACE
  LINKER:--wrap=program_run,--wrap=android_libraries,--wrap=g_usleep,--wrap=g_spawn_sync)

add_executable(fuzz_seeded_test seeded_test.c)
target_link_libraries(fuzz_seeded_test PRIVATE fuzz_harnesses)

# Compiled in every build, so that it is linted and cannot rot.
add_library(libfuzzer_entry OBJECT libfuzzer.c outgrown_tables.c)
target_link_libraries(libfuzzer_entry PRIVATE fuzz_harnesses)

function(add_harness name seeded_inputs)
  add_test(NAME fuzz.${name} COMMAND fuzz_seeded_test ${name} ${seeded_inputs})
  set_tests_properties(fuzz.${name} PROPERTIES TIMEOUT 600)
  if(TILEMETER_SANITIZE MATCHES fuzzer-no-link)
    add_executable(fuzz_${name} $<TARGET_OBJECTS:libfuzzer_entry>)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_harnesses)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer
      LINKER:--defsym=chosen_harness=${name}_harness
      LINKER:--wrap=g_intern_string,--wrap=g_intern_static_string,--wrap=g_quark_from_string)
    set_property(GLOBAL APPEND PROPERTY fuzzers fuzz_${name})
  endif()
endfunction()

add_harness(android 300)
add_harness(capture 400)
add_harness(csv 300)
add_harness(perfetto 300)
add_harness(shader 100)
add_harness(small_files 700)
add_harness(statistics 400)

get_property(fuzzers GLOBAL PROPERTY fuzzers)
add_custom_target(fuzzers DEPENDS ${fuzzers})

foreach(name limits)
  add_executable(fuzz_${name}_test ${name}_test.c)
  target_link_libraries(fuzz_${name}_test PRIVATE counter_worlds shader_games)
  add_test(NAME fuzz.${name} COMMAND fuzz_${name}_test)
endforeach()
