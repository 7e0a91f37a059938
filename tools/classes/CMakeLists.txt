find_package(benchmark REQUIRED)
add_library(generated_class STATIC EXCLUDE_FROM_ALL generate.cpp work.cpp)
target_include_directories(generated_class PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(generated_class PUBLIC clinic_classroom PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(generated_class PUBLIC -O0)  # It only writes files.
clinic_compile_together(generated_class)

add_executable(classes EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(classes PRIVATE generated_class)

add_executable(class_benchmark EXCLUDE_FROM_ALL benchmark.cpp)
target_link_libraries(class_benchmark PRIVATE generated_class benchmark::benchmark)
add_dependencies(class_benchmark clinic)
add_dependencies(benchmarks class_benchmark classes)
