clinic_layer(classroom STATIC clinic_grader)
target_link_libraries(clinic_classroom PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
if(LibArchive_FOUND)
  target_link_libraries(clinic_classroom PRIVATE LibArchive::LibArchive)
  set_source_files_properties(archive_absent.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  set_source_files_properties(archive.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
clinic_compile_together(clinic_classroom)
target_compile_options(clinic_classroom PRIVATE -O0)  # It waits for other processes.

# The pages carry their style inside them.
file(READ reports/pages.css style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reports/pages.css)
configure_file(reports/page_style.hpp.in page_style.hpp @ONLY)
target_include_directories(clinic_classroom PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
