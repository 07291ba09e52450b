cmake_minimum_required(VERSION 3.22)
project(tilemeter VERSION 0.1.0 LANGUAGES C)

option(TILEMETER_TESTS "Build the tests and benchmarks" OFF)
option(TILEMETER_WERROR "Treat compiler warnings as errors" OFF)
option(TILEMETER_ANDROID "Build only the two libraries, as Android GPU debug layers" ${ANDROID})
set(TILEMETER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
# Distributions pass absolute folders, but the parts find each other by relative paths.
foreach(folder BINDIR LIBDIR DATADIR MANDIR DOCDIR)
  if(IS_ABSOLUTE ${CMAKE_INSTALL_${folder}})
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_${folder} BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  endif()
endforeach()
find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 TILEMETER_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
                    $<$<BOOL:${TILEMETER_WERROR}>:-Werror>)
if(TILEMETER_SANITIZE)
  add_compile_options(-fsanitize=${TILEMETER_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TILEMETER_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

# scripts/setup puts current headers in .deps/headers where it can; otherwise the system's serve.
find_path(TILEMETER_VULKAN_INCLUDE vulkan/vk_layer.h
          HINTS ${PROJECT_SOURCE_DIR}/.deps/headers/include $ENV{VULKAN_SDK}/include
          PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED
          DOC "Folder that holds vulkan/vulkan_core.h")
set(INTERPOSER_DIR ${CMAKE_INSTALL_LIBDIR})
set(INTERPOSER_BUILD_PREFIX ${PROJECT_BINARY_DIR})
if(TILEMETER_ANDROID)
  include(cmake/android.cmake)
endif()
add_library(vulkan_headers INTERFACE)
target_include_directories(vulkan_headers SYSTEM INTERFACE ${TILEMETER_VULKAN_INCLUDE})

# The build tree has the layout of an installed prefix, so that both are found in the same way.
set(LAYER_NAME VK_LAYER_TILEMETER_capture)
set(MANIFEST_DIR ${CMAKE_INSTALL_DATADIR}/vulkan)

# Links one of the libraries that are loaded into an app. They are never unloaded, because a thread
# and exit handlers outlive the loaders' interest in them.
function(add_interposer name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE capture)
  target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:--as-needed LINKER:--gc-sections)
  if(NOT TILEMETER_SANITIZE)
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${name} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${INTERPOSER_BUILD_PREFIX}/${INTERPOSER_DIR})
  install(TARGETS ${name} LIBRARY DESTINATION ${INTERPOSER_DIR})
endfunction()

add_subdirectory(capture)
add_subdirectory(gles-shim)
add_subdirectory(layer)
if(TILEMETER_ANDROID)
  return()
endif()

find_package(PkgConfig REQUIRED)
add_subdirectory(manifests)
add_subdirectory(tools)
include(cmake/package.cmake)

if(TILEMETER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
