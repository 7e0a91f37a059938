# The first process of each sandbox, which restricts and watches the rest.
add_executable(clinic_warden main.cpp restrictions.cpp watch.cpp)
target_include_directories(clinic_warden PRIVATE ${PROJECT_SOURCE_DIR}/common)
target_compile_options(clinic_warden PRIVATE -O0)
clinic_compile_together(clinic_warden)
