# The first process of each sandbox, which restricts and watches the rest.
add_executable(clinic_warden main.cpp restrictions.cpp watch.cpp)
clinic_use_headers(clinic_warden PRIVATE report grader)
target_compile_options(clinic_warden PRIVATE -O0)
clinic_compile_together(clinic_warden)
# It starts once for every trial, and loading the C++ library would be half of its work.
include(CheckLinkerFlag)
check_linker_flag(CXX -static CLINIC_HAS_STATIC_LIBRARIES)
target_link_options(clinic_warden PRIVATE $<$<BOOL:${CLINIC_HAS_STATIC_LIBRARIES}>:-static>)
