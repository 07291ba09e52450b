# An EGL vendor library around Mesa's, with its manifest in NAME.json.
function(add_vendor_library name)
  add_library(${name} MODULE vendor.c ${ARGN})
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  set(library "{\"library_path\": \"$<TARGET_FILE:${name}>\"}")
  file(GENERATE OUTPUT ${name}.json
       CONTENT "{\"file_format_version\": \"1.0.0\", \"ICD\": ${library}}\n")
endfunction()

add_vendor_library(fake_gl_driver calls.c extensions.c monitors.c)
target_link_libraries(fake_gl_driver PRIVATE PkgConfig::GL_TEST_XXHASH)
add_vendor_library(null_gl_driver null_calls.c)
