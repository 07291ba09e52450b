# The HTML report's page, as C arrays. Each list is joined in this order.
set(page_markup page.html)
set(page_style theme.css layout.css summary.css charts.css tables.css)
set(page_script
  format.js dom.js traffic.js view.js estimates.js table.js verdict.js findings.js timeline.js
  graph_layout.js graph_drawing.js graph.js shaders.js counters.js pass_details.js passes.js main.js)

add_library(page STATIC)
foreach(name page_markup page_style page_script)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${${name}}" -DOUTPUT=${output} -P ${embed}
    DEPENDS ${${name}} ${embed} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  target_sources(page PRIVATE ${output})
endforeach()
