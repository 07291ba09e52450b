# What is installed besides the targets, and the .deb and tarball that `cpack` makes of it all.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
# The notices of what is linked in statically, from the Debian packages that it comes from.
foreach(package glslang-dev spirv-tools spirv-headers libxxhash-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses
          RENAME ${package} OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses OPTIONAL)
# The Android presets write here.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/tilemeter/android DESTINATION lib/tilemeter OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME tilemeter-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "the tilemeter authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "memory traffic of each render pass in Vulkan and GLES apps")
set(CPACK_PACKAGE_DESCRIPTION
"Shows which render passes and shaders of an unmodified Vulkan, OpenGL ES or
OpenGL app cost memory traffic on a tile-based GPU, and what to change.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_permissions.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened or run only by the commands that need them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, libegl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "adb, bash-completion")
include(CPack)
