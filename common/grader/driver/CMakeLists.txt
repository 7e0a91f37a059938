# Code that is linked with a lesson: by the grader, or into a stand-alone GPU executable.
add_library(clinic_call OBJECT call.cpp)
clinic_use_headers(clinic_call PUBLIC cuda report grader)
target_link_libraries(clinic_call PRIVATE CUDA::toolkit)

add_library(clinic_driver STATIC graded_main.cpp)
target_link_libraries(clinic_driver PRIVATE clinic_call)

add_library(clinic_standalone STATIC standalone.cpp)
target_link_libraries(clinic_standalone PRIVATE clinic_call PUBLIC clinic_problems)
clinic_use_headers(clinic_standalone PUBLIC grader)
set_target_properties(clinic_driver PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
