add_library(manual STATIC completion.c man_page.c manual.c)
target_link_libraries(manual PRIVATE tool_parts)
