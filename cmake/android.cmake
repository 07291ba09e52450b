# What a build of the Android GPU debug layers changes. The NDK's toolchain file sets ANDROID_ABI.
set(TILEMETER_HOST_BUILD ${PROJECT_BINARY_DIR} CACHE PATH
    "The build folder whose tilemeter command is to find these libraries")
set(INTERPOSER_BUILD_PREFIX ${TILEMETER_HOST_BUILD})
set(INTERPOSER_DIR lib/tilemeter/android/${ANDROID_ABI})

add_compile_definitions(CAP_ANDROID)
link_libraries(log dl)
# A device with 16 KB pages refuses a library that is aligned to less.
add_link_options(LINKER:-z,max-page-size=16384
                 LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/android_exports.map)
# Function names stay, for crash reports. The rest would be most of what is pushed to the phone.
add_link_options($<$<NOT:$<CONFIG:Debug>>:LINKER:--strip-debug>)

# The NDK lacks xxHash, and its graphics headers are as old as it is, so the host's serve. Links to
# them keep the host's C library, in the same folder, off the search path.
function(borrow_headers variable header)
  find_path(${variable} ${header} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(links ${PROJECT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${links})
  foreach(name ${ARGN})
    if(EXISTS ${${variable}}/${name})
      file(CREATE_LINK ${${variable}}/${name} ${links}/${name} SYMBOLIC)
    endif()
  endforeach()
  set(${variable} ${links} PARENT_SCOPE)
endfunction()

borrow_headers(TILEMETER_VULKAN_INCLUDE vulkan/vk_layer.h vulkan vk_video)
borrow_headers(TILEMETER_GLES_INCLUDE GLES3/gl32.h GLES2 GLES3 KHR)
borrow_headers(TILEMETER_EGL_INCLUDE EGL/egl.h EGL)
borrow_headers(TILEMETER_XXHASH_INCLUDE xxhash.h xxhash.h)
