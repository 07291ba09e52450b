add_subdirectory(phone)

# The Android build of a library, for the host: this build's objects, but for those that match
# `left_out` and for the platform file. It is written to data/, with its usual name.
function(add_android_twin library left_out)
  add_library(android_${library} MODULE ${ARGN} $<TARGET_OBJECTS:android_platform>
              "$<FILTER:$<TARGET_OBJECTS:${library}>,EXCLUDE,/(${left_out})[.]c[.]o$>")
  foreach(property INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
    get_property(value TARGET ${library} PROPERTY ${property})
    set_property(TARGET android_${library} APPEND PROPERTY ${property} ${value})
  endforeach()
  target_link_libraries(android_${library} PRIVATE android_platform)
  target_link_options(android_${library} PRIVATE
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/android_exports.map)
  set_target_properties(android_${library} PROPERTIES OUTPUT_NAME ${library}
                        LIBRARY_OUTPUT_DIRECTORY data)
endfunction()

add_library(android_platform OBJECT ${PROJECT_SOURCE_DIR}/capture/platform.c)
target_compile_definitions(android_platform PUBLIC CAP_ANDROID LAYER_NAME="${LAYER_NAME}")
target_link_libraries(android_platform PUBLIC phone_log ${CMAKE_DL_LIBS})
add_android_twin(VkLayer_tilemeter negotiate ${PROJECT_SOURCE_DIR}/layer/android.c)
add_android_twin(tilemeter_gles "dlsym|glx|hooks|loader|symbols"
                 ${PROJECT_SOURCE_DIR}/gles-shim/android.c ${PROJECT_SOURCE_DIR}/gles-shim/hooks.c)

add_executable(android_app app.c)
target_link_libraries(android_app PRIVATE phone_egl vulkan_client loading_frames)
add_dependencies(android_app phone_vulkan)

add_executable(android_layers_test layers_test.c)
target_link_libraries(android_layers_test PRIVATE test_support)
target_compile_definitions(android_layers_test PRIVATE APP="$<TARGET_FILE:android_app>"
  LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}/data" NULL_DRIVER="$<TARGET_FILE:null_driver>"
  LOADERS="$<TARGET_FILE_DIR:phone_vulkan>" ANY_LIBRARY="$<TARGET_FILE:phone_log>")
add_dependencies(android_layers_test android_app android_VkLayer_tilemeter android_tilemeter_gles
                 null_driver)
add_test(NAME android.layers COMMAND android_layers_test)

add_executable(android_platform_test platform_test.c)
target_link_libraries(android_platform_test PRIVATE test_support android_platform capture)
add_test(NAME android.platform COMMAND android_platform_test)

add_executable(android_start_guest start_guest.c)
target_link_libraries(android_start_guest PRIVATE test_support capture)
add_executable(android_binaries_test binaries_test.c)
target_link_libraries(android_binaries_test PRIVATE test_support)

# Sanitizers do not work under qemu-user, so this would only repeat the other build.
if(TILEMETER_SANITIZE)
  return()
endif()

include(ExternalProject)
find_program(CLANG NAMES clang clang-14 REQUIRED)
set(core_tests format gpu_clock key map recording traffic)
set(guest_subjects commands frames handles ignored_state queues shaders)

function(add_arm_tests abi processor triple)
  find_program(QEMU_${processor} qemu-${processor} REQUIRED)
  set(qemu ${QEMU_${processor}})
  set(build ${CMAKE_CURRENT_BINARY_DIR}/${abi})
  set(libraries ${build}/tilemeter/lib/tilemeter/android/${abi})
  ExternalProject_Add(android_${abi}
    SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/cross
    BINARY_DIR ${build}
    CMAKE_ARGS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=${processor} -DANDROID_ABI=${abi}
               -DCMAKE_C_COMPILER=${CLANG} -DCMAKE_C_COMPILER_TARGET=${triple}
               -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
               -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1
               -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=lld
               -DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=lld -DTILEMETER_WERROR=${TILEMETER_WERROR}
               -DTILEMETER_VULKAN_INCLUDE=${TILEMETER_VULKAN_INCLUDE} --log-level=WARNING
    CMAKE_CACHE_ARGS "-DCORE_TESTS:STRING=${core_tests}" "-DGUEST_SUBJECTS:STRING=${guest_subjects}"
    BUILD_ALWAYS ON
    LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON
    INSTALL_COMMAND "")
  add_dependencies(android_${abi} android_start_guest android_binaries_test)

  add_test(NAME android.${abi}.binaries COMMAND android_binaries_test ${libraries})
  foreach(name ${core_tests} gl_passes)
    add_test(NAME android.${abi}.${name} COMMAND ${qemu} -L /usr/${triple} ${build}/${name}_test)
  endforeach()
  # The test runs on the host, and reads what its apps record under the emulator.
  foreach(subject ${guest_subjects})
    add_test(NAME android.${abi}.${subject} COMMAND guest_${subject})
    set_property(TEST android.${abi}.${subject} PROPERTY ENVIRONMENT
      GUEST_STARTER=$<TARGET_FILE:android_start_guest> QEMU_LD_PREFIX=/usr/${triple}
      PHONE_COMMAND=${qemu}|${build}/guest_${subject} PHONE_VULKAN_DRIVER=${build}/libnull_driver.so
      PHONE_LAYER=${libraries}/libVkLayer_tilemeter.so)
  endforeach()
endfunction()

add_arm_tests(arm64-v8a aarch64 aarch64-linux-gnu)
add_arm_tests(armeabi-v7a arm arm-linux-gnueabihf)
