# A project of its own: the Android build of both libraries, and programs that test them, for Arm.
# glibc takes the place of bionic, and the host's build runs the results under qemu-user.
cmake_minimum_required(VERSION 3.22)
project(tilemeter_cross C)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(tests ${root}/tests)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-ffunction-sections)
add_link_options(LINKER:--gc-sections)
include_directories(${root} ../phone/include)
add_subdirectory(../phone phone)
add_library(log ALIAS phone_log)
set(TILEMETER_ANDROID ON)
add_subdirectory(${root} tilemeter)

# The tests cast between pointers and handles, which are wider than pointers on 32-bit.
add_compile_options(-O0 -w)
add_compile_definitions(XXH_INLINE_ALL GUEST_APPS_ONLY TILEMETER_BUILD_DIR="" TEST_LAYERS=""
                        NULL_DRIVER_MANIFEST="")

file(GLOB driver_sources CONFIGURE_DEPENDS ${tests}/null_driver/*.c)
list(FILTER driver_sources EXCLUDE REGEX "_layer[.]c$")
add_library(null_driver MODULE ${driver_sources})
set_target_properties(null_driver PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(null_driver PRIVATE vulkan_headers)

add_library(test_support STATIC cmocka.c ${tests}/support/files.c ${tests}/support/process.c
            ${tests}/support/test.c ${tests}/unit/synthetic.c)
target_link_libraries(test_support PUBLIC capture phone_log)

foreach(name ${CORE_TESTS})
  add_executable(${name}_test ${tests}/unit/${name}_test.c)
  target_link_libraries(${name}_test PRIVATE test_support)
endforeach()
add_executable(gl_passes_test ${tests}/unit_gles/machine.c ${tests}/unit_gles/passes_test.c)
target_link_libraries(gl_passes_test PRIVATE test_support shim_model)

set(VULKAN_LOADER phone_vulkan)
add_subdirectory(${tests}/null_driver/client client)
add_library(guest_support STATIC ${tests}/guest/guest.c ${tests}/guest/scene.c)
target_link_libraries(guest_support PUBLIC vulkan_client)
foreach(subject ${GUEST_SUBJECTS})
  add_executable(guest_${subject} ${tests}/guest/${subject}.c)
  target_link_libraries(guest_${subject} PRIVATE guest_support)
endforeach()
