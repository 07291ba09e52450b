cmake_minimum_required(VERSION 3.22)
project(tilemeter VERSION 0.1.0 LANGUAGES C)

option(TILEMETER_TESTS "Build the tests and benchmarks" OFF)
option(TILEMETER_WERROR "Treat compiler warnings as errors" OFF)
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
find_package(PkgConfig REQUIRED)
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
          HINTS ${PROJECT_SOURCE_DIR}/.deps/headers/include $ENV{VULKAN_SDK}/include REQUIRED
          DOC "Folder that holds vulkan/vulkan_core.h")
add_library(vulkan_headers INTERFACE)
target_include_directories(vulkan_headers SYSTEM INTERFACE ${TILEMETER_VULKAN_INCLUDE})

if(TILEMETER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
