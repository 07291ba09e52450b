# A relative library path lets the prefix move.
file(RELATIVE_PATH library_path /${MANIFEST_DIR}/explicit_layer.d
     /${CMAKE_INSTALL_LIBDIR}/libVkLayer_tilemeter.so)

# The manifest says 1.4 whatever the headers, since newer core commands pass through, and loaders
# warn of or drop a layer that is older than the app.

foreach(kind explicit implicit)
  set(activation "")
  if(kind STREQUAL implicit)
    set(activation [[,
        "enable_environment": { "TILEMETER": "1" },
        "disable_environment": { "TILEMETER_DISABLE": "1" }]])
  endif()
  set(manifest ${PROJECT_BINARY_DIR}/${MANIFEST_DIR}/${kind}_layer.d/VkLayer_tilemeter.json)
  configure_file(layer.json.in ${manifest} @ONLY)
  install(FILES ${manifest} DESTINATION ${MANIFEST_DIR}/${kind}_layer.d)
endforeach()
