clinic_layer(classroom STATIC clinic_grader)
target_link_libraries(clinic_classroom PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json
                      yaml-cpp::yaml-cpp)
clinic_compile_together(clinic_classroom)
target_compile_options(clinic_classroom PRIVATE -O0)  # It waits for other processes.
