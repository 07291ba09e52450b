# Built for the host, and by ../cross for Arm.
add_library(phone_log SHARED log.c)
target_include_directories(phone_log PUBLIC include)
set_target_properties(phone_log PROPERTIES OUTPUT_NAME log)

# A row for each function that Android's libvulkan exports and only forwards: the core, surfaces
# and swapchains, which come first in the header.
set(header ${TILEMETER_VULKAN_INCLUDE}/vulkan/vulkan_core.h)
file(READ ${header} text)
string(FIND "${text}" "#define VK_KHR_display 1" end)
string(SUBSTRING "${text}" 0 ${end} text)
string(REGEX MATCHALL "VKAPI_ATTR [A-Za-z0-9_]+ VKAPI_CALL vk[^)]+" prototypes "${text}")
list(FILTER prototypes EXCLUDE REGEX
     " vk((Create|Destroy)(Instance|Device)\\(|EnumerateInstance|Get[A-Za-z]+ProcAddr)")
set(rows "")
foreach(prototype ${prototypes})
  string(REGEX REPLACE "[ \n]+" " " prototype "${prototype}")
  string(REGEX MATCH "^VKAPI_ATTR ([^ ]+) VKAPI_CALL ([^(]+)\\((.+)$" match "${prototype}")
  set(type ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  set(parameters "${CMAKE_MATCH_3}")
  string(REGEX REPLACE "[^,]* ([A-Za-z0-9]+)(\\[[0-9]\\])?" "\\1" arguments "${parameters}")
  string(REGEX MATCH "^[^,]+" first "${arguments}")
  set(give return)
  if(type STREQUAL void)
    set(give "")
  endif()
  string(APPEND rows "COMMAND(${type}, ${give}, ${name}, ${first}, (${parameters}), (${arguments}))\n")
endforeach()
file(CONFIGURE OUTPUT vulkan_commands.inc CONTENT "${rows}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})

# With the name of the desktop's loader, it can take that one's place under any program.
add_library(phone_vulkan SHARED vulkan_driver.c vulkan_loader.c)
target_include_directories(phone_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(phone_vulkan PUBLIC vulkan_headers PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(phone_vulkan PROPERTIES OUTPUT_NAME vulkan SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY vulkan)

if(NOT CMAKE_CROSSCOMPILING)
  file(STRINGS ${TILEMETER_EGL_INCLUDE}/EGL/egl.h egl REGEX "^EGLAPI ")
  file(STRINGS ${TILEMETER_GLES_INCLUDE}/GLES3/gl32.h gl REGEX "^GL_APICALL ")
  string(REGEX MATCHALL " e?gl[A-Z][A-Za-z0-9_]+" names "${egl} ${gl}")
  list(JOIN names ")\nFUNCTION(" rows)
  file(CONFIGURE OUTPUT gl_functions.inc CONTENT "FUNCTION(${rows})\n")

  add_library(phone_egl SHARED egl_loader.c)
  target_include_directories(phone_egl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(phone_egl PRIVATE PkgConfig::GLES ${CMAKE_DL_LIBS})
endif()
