add_library(random_frames STATIC frames.c generate.c print.c property.c undefined.c)
target_link_libraries(random_frames PUBLIC test_support PRIVATE capture)

add_executable(random_frames_gles gles.c)
target_link_libraries(random_frames_gles PRIVATE random_frames gl_checks gl_client)
add_test(NAME random_frames.gles COMMAND random_frames_gles 30 40)
set_tests_properties(random_frames.gles PROPERTIES LABELS "gles;llvmpipe" TIMEOUT 600)

add_executable(random_frames_vulkan vulkan.c)
target_link_libraries(random_frames_vulkan PRIVATE random_frames scene_harness)
add_test(NAME random_frames.vulkan.system COMMAND random_frames_vulkan 5 8)
add_test(NAME random_frames.vulkan.current COMMAND random_frames_vulkan 5 8)
foreach(stack system current)
  set_tests_properties(random_frames.vulkan.${stack} PROPERTIES LABELS "vulkan;${stack}"
                       ENVIRONMENT RANDOM_FRAMES_STACK=${stack} SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
