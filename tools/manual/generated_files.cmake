# The command prints its own manual page and completion scripts, so they cannot differ from it.
function(add_generated kind folder name)
  set(file ${PROJECT_BINARY_DIR}/${folder}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(TARGET tilemeter POST_BUILD BYPRODUCTS ${file}
                     COMMAND tilemeter --generate ${kind} > ${file} VERBATIM)
  install(FILES ${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_generated(man ${CMAKE_INSTALL_MANDIR}/man1 tilemeter.1)
  add_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions tilemeter)
  add_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d tilemeter.fish)
  # Debian's zsh looks only in the first under /usr, and only in the second under /usr/local.
  add_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _tilemeter)
  add_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _tilemeter)
endif()
