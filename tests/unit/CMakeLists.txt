add_library(synthetic_capture STATIC synthetic.c)
target_link_libraries(synthetic_capture PUBLIC test_support capture)

foreach(name csv distribution format frames gpu_clock gpu_estimate key map picture progress
             recording settings ticker traffic)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE synthetic_capture tool_parts)
  add_test(NAME unit.${name} COMMAND ${name}_test)
endforeach()
target_link_libraries(picture_test PRIVATE PkgConfig::PNG)

foreach(name reflect_glsl reflect_spirv)
  add_executable(${name}_test ${name}_test.c reflected.c)
  target_link_libraries(${name}_test PRIVATE test_support reflection capture)
  add_test(NAME unit.${name} COMMAND ${name}_test)
endforeach()

pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET GLOBAL libxml-2.0)
add_library(xml_registry STATIC registry.c)
target_link_libraries(xml_registry PUBLIC test_support PkgConfig::LIBXML2)
add_executable(registry_test registry_test.c)
target_compile_definitions(registry_test PRIVATE
  REGISTRY="${TILEMETER_VULKAN_INCLUDE}/../share/vulkan/registry/vk.xml")
target_link_libraries(registry_test PRIVATE xml_registry layer_tables)
add_test(NAME unit.registry COMMAND registry_test)

add_executable(descriptor_sets_test descriptor_sets_test.c
               ${PROJECT_SOURCE_DIR}/layer/descriptor_sets.c ${PROJECT_SOURCE_DIR}/layer/objects.c)
target_compile_options(descriptor_sets_test PRIVATE -Wno-unused-parameter)
target_link_libraries(descriptor_sets_test PRIVATE test_support capture vulkan_headers)
add_test(NAME unit.descriptor_sets COMMAND descriptor_sets_test)

set(use_sources bindings.c descriptor_sets.c descriptor_writes.c objects.c set_layouts.c set_uses.c)
list(TRANSFORM use_sources PREPEND ${PROJECT_SOURCE_DIR}/layer/)
add_executable(set_uses_test set_uses_test.c ${use_sources})
target_compile_options(set_uses_test PRIVATE -Wno-unused-parameter)
target_link_libraries(set_uses_test PRIVATE test_support capture layer_tables)
target_link_options(set_uses_test PRIVATE
  LINKER:--wrap=cap_stream_gap,--wrap=cap_stream_wants_submit)
add_test(NAME unit.set_uses COMMAND set_uses_test)
