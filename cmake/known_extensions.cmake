# Writes `output`: a C string for each extension in the Vulkan headers whose work the layer can
# see. Headers newer than the layer may add commands that make passes; their extensions are left
# out, so that reports name them.
function(write_known_extensions include_dir commands_file output)
  set(makes_passes "^(Queue(Submit|Present)|Cmd(Draw|Dispatch|TraceRays|Execute|SubpassShading|\
Cu.*Launch|BindShaders|BindDescriptorSets|PushDescriptorSet|\
(Begin|End)Render|(Copy|Blit|Resolve|Clear).*Image))")

  file(STRINGS ${commands_file} hooked REGEX "^(HOOK|ALIAS)\\(")
  list(TRANSFORM hooked REPLACE "^HOOK\\((.+)\\)$" "\\1")
  list(TRANSFORM hooked REPLACE "^ALIAS\\(([A-Za-z0-9]+), ([A-Z]+),.*$" "\\1\\2")

  file(GLOB headers ${include_dir}/vulkan/vulkan_*.h)
  set(known "")
  foreach(header ${headers})
    set(extension "")
    file(STRINGS ${header} lines REGEX "_EXTENSION_NAME +\"VK_|\\*PFN_vk")
    foreach(line ${lines})
      if(line MATCHES "_EXTENSION_NAME +(\"VK_[A-Za-z0-9_]+\")")
        set(extension ${CMAKE_MATCH_1})
        list(APPEND known ${extension})
      elseif(extension AND line MATCHES "\\*PFN_vk([A-Za-z0-9]+)")
        set(command ${CMAKE_MATCH_1})
        if(command MATCHES "${makes_passes}" AND NOT command IN_LIST hooked)
          list(REMOVE_ITEM known ${extension})
        endif()
      endif()
    endforeach()
  endforeach()

  list(JOIN known ",\n" strings)
  file(CONFIGURE OUTPUT ${output} CONTENT "${strings},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${commands_file} ${headers})
endfunction()
