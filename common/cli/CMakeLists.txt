file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clinic ${sources})
clinic_use_headers(clinic PRIVATE cli)
target_link_libraries(clinic PRIVATE clinic_classroom CLI11::CLI11)
target_compile_definitions(clinic PRIVATE CLINIC_VERSION="${PROJECT_VERSION}")
target_compile_options(clinic PRIVATE -O0)  # It only parses and prints, and compiles slowly.
clinic_compile_together(clinic)
