# Lets a target include the headers of these folders of common/, and of no others: each gets an
# include folder that holds only a link to it.
function(clinic_use_headers target scope)
  foreach(layer IN LISTS ARGN)
    set(folder ${PROJECT_BINARY_DIR}/common/${layer}/include)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/common/${layer} ${folder}/${layer} SYMBOLIC)
    target_include_directories(${target} ${scope} ${folder})
  endforeach()
endfunction()

# One layer of the harness: the .cpp files under the calling folder, except in subfolders that have
# their own CMakeLists.txt, and the layers that it may use.
function(clinic_layer name type)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  get_directory_property(subfolders SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    cmake_path(GET subfolder FILENAME subfolder)
    list(FILTER sources EXCLUDE REGEX "^${subfolder}/")
  endforeach()
  add_library(clinic_${name} ${type} ${sources})
  if(EXISTS ${PROJECT_SOURCE_DIR}/common/${name})  # Or else it is a part of the layer that it uses.
    clinic_use_headers(clinic_${name} PUBLIC ${name})
  endif()
  target_link_libraries(clinic_${name} PUBLIC ${ARGN})
endfunction()

# A newcomer waits for the first build, and most of a small file's time goes on the standard
# headers. So the files of these targets are compiled together, as one.
option(CLINIC_UNITY_BUILD "Compile each layer as one file; turn off for clangd and clang-tidy" ON)
function(clinic_compile_together)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ${CLINIC_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Compiles a .cu file for a real GPU, with any further arguments as nvcc's flags. nvcc is called
# directly because enabling CMake's CUDA language would slow every first start.
set(CLINIC_CUDA_ARCH native CACHE STRING "nvcc's -arch for the GPU executables, such as sm_90")
function(clinic_gpu_object object source)
  cmake_path(GET object STEM name)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -g -lineinfo
            -arch=${CLINIC_CUDA_ARCH} -Xcompiler -fPIE -I ${PROJECT_SOURCE_DIR}/common/cuda ${ARGN}
            -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMENT "Compiling ${name} for the GPU"
    VERBATIM)
endfunction()
