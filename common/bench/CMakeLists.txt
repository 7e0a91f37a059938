# The GPU side of `clinic bench`, built only on request. The rest of the course needs no cuBLAS.
if(NOT TARGET CUDA::cublas)
  add_custom_target(clinic_bench
    COMMAND ${CMAKE_COMMAND} -E echo "This CUDA Toolkit has no cuBLAS: add it, then delete build/."
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(cub_object ${CMAKE_CURRENT_BINARY_DIR}/scan_cub.o)
clinic_gpu_object(${cub_object} ${CMAKE_CURRENT_SOURCE_DIR}/scan_cub.cu -I ${CMAKE_CURRENT_BINARY_DIR}/include)
add_executable(clinic_bench EXCLUDE_FROM_ALL ${sources} ${cub_object})
clinic_use_headers(clinic_bench PRIVATE bench)
target_link_libraries(clinic_bench PRIVATE clinic_problems benchmark::benchmark CUDA::cublas
                      CUDA::cudart_static nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
clinic_compile_together(clinic_bench)
