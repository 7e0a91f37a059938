add_subdirectory(classroom)
add_subdirectory(driver)
add_subdirectory(warden)

clinic_layer(grader STATIC clinic_problems Threads::Threads ${CMAKE_DL_LIBS})
clinic_use_headers(clinic_grader PRIVATE runtime)  # For the seal on a run's record.
configure_file(configured.hpp.in configured.hpp @ONLY)
target_include_directories(clinic_grader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clinic_grader PRIVATE yaml-cpp::yaml-cpp CUDA::toolkit)
clinic_compile_together(clinic_grader)
# It only waits for other processes, so a quick build matters more than quick code; but every
# included header passes through the digest in files.cpp.
target_compile_options(clinic_grader PRIVATE -O0)
set_source_files_properties(files.cpp PROPERTIES COMPILE_OPTIONS -O1)
# What the grader links with a lesson, and what it runs one under.
add_dependencies(clinic_grader clinic_driver clinic_runtime clinic_warden)
