clinic_layer(report STATIC fmt::fmt nlohmann_json::nlohmann_json)
clinic_compile_together(clinic_report)
# The JSON library takes far longer to optimize than it ever runs.
set_source_files_properties(json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# The page of `check --html` carries its style and script inside it.
file(READ html_base.css base)
file(READ html_page.css style)
file(READ html_grid.js grid)
file(READ html_page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             html_base.css html_page.css html_grid.js html_page.js)
configure_file(html_assets.hpp.in html_assets.hpp @ONLY)
target_include_directories(clinic_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(html_page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
