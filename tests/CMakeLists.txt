add_library(clinic_test_main STATIC support/main.cpp)
target_include_directories(clinic_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clinic_test_main PUBLIC doctest::doctest)
target_compile_options(clinic_test_main PUBLIC -O0)
target_compile_definitions(clinic_test_main PUBLIC CLINIC_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# doctest succeeds when a filter matches nothing; a test that ran nothing must not.
function(clinic_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "assertions: +0 " TIMEOUT 900)
endfunction()

# An executable from one folder's files. Each file is a CTest test, so that they run in parallel.
function(clinic_test_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE clinic_test_main ${ARGN})
  clinic_compile_together(${folder}_tests)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" topic ${stem})
    clinic_add_test(${folder}.${topic} ${folder}_tests --source-file=*/${stem}.cpp)
    # Their throw-away sources stay out of the student's compile cache.
    set_tests_properties(${folder}.${topic} PROPERTIES
                         ENVIRONMENT CLINIC_COURSE=${CMAKE_CURRENT_BINARY_DIR}/course)
  endforeach()
endfunction()

add_executable(run_scenarios support/run_scenarios.cpp support/marks.cpp)
target_link_libraries(run_scenarios PRIVATE clinic_test_main clinic_grader)
clinic_compile_together(run_scenarios)

# Each CUDA file in the folder's programs/ holds scenarios (support/scenarios.cuh), and is one test.
function(clinic_scenario_suite folder)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/programs/*.cu)
  foreach(program IN LISTS programs)
    cmake_path(GET program STEM stem)
    clinic_add_test(${folder}.${stem} run_scenarios)
    set_property(TEST ${folder}.${stem} PROPERTY ENVIRONMENT
                 CLINIC_COURSE=${CMAKE_CURRENT_BINARY_DIR}/course CLINIC_SCENARIOS=${program})
  endforeach()
endfunction()

clinic_scenario_suite(checks)
clinic_test_suite(checks clinic_grader)
# Not the whole layer, which needs AddressSanitizer's library.
target_sources(checks_tests PRIVATE ../common/checks/constant_expression.cpp
               ../common/checks/declarations.cpp ../common/checks/discarded_results.cpp
               ../common/checks/source_text.cpp ../common/checks/words.cpp)
clinic_use_headers(checks_tests PRIVATE ptx sim checks)
clinic_scenario_suite(course)
clinic_scenario_suite(isa)
clinic_scenario_suite(runtime)
clinic_test_suite(runtime clinic_grader)
clinic_test_suite(isa clinic_grader)
clinic_test_suite(ptx clinic_sim clinic_report)
clinic_test_suite(report clinic_grader)
clinic_test_suite(problems clinic_problems)
clinic_test_suite(grader clinic_grader)
clinic_test_suite(classroom clinic_classroom nlohmann_json::nlohmann_json)
add_dependencies(classroom_tests clinic)
clinic_test_suite(cli clinic_grader nlohmann_json::nlohmann_json)
add_dependencies(cli_tests clinic)

# Copying, installing and extending the course.
clinic_test_suite(course clinic_grader nlohmann_json::nlohmann_json)
add_dependencies(course_tests clinic walkthroughs self_check)
target_compile_definitions(course_tests PRIVATE CLINIC_CMAKE="${CMAKE_COMMAND}"
                           CLINIC_CUDA_HOME="${CUDAToolkit_BIN_DIR}/..")

clinic_test_suite(docs clinic_grader)
add_dependencies(docs_tests clinic)

add_executable(self_check course/self_check.cpp)
target_link_libraries(self_check PRIVATE clinic_test_main clinic_grader)
foreach(lesson IN LISTS CLINIC_LESSONS)
  clinic_add_test(course.${lesson} self_check)
  set_tests_properties(course.${lesson} PROPERTIES ENVIRONMENT CLINIC_LESSON=${lesson})
endforeach()
add_subdirectory(benchmarks)
