# `cmake --install` and `cpack`. The program finds the rest from its own place, so the prefix can move.
set(libraries ${CLINIC_INSTALLED_BUILD}/lib)
set_target_properties(clinic PROPERTIES INSTALL_RPATH $ORIGIN/../${libraries})
set_target_properties(clinic_runtime PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS clinic DESTINATION bin)
install(TARGETS clinic_runtime clinic_driver DESTINATION ${libraries})
install(TARGETS clinic_warden DESTINATION ${CLINIC_INSTALLED_BUILD}/bin)

# Each distribution has these under another name, so the package brings its own.
foreach(library IN ITEMS fmt::fmt yaml-cpp::yaml-cpp)
  get_target_property(type ${library} TYPE)
  get_target_property(real ${library} ALIASED_TARGET)
  if(real)
    set(library ${real})
  endif()
  if(type STREQUAL "SHARED_LIBRARY")
    install(IMPORTED_RUNTIME_ARTIFACTS ${library} DESTINATION ${libraries})
  endif()
endforeach()
install(FILES cmake/third-party-licences.txt DESTINATION share/doc/kernel-clinic)

# The source comes too: `clinic export` and the Gradescope zip are made from it. Students' work in
# lessons/ stays out, since the starters are rebuilt from solutions/ or starters/.
install(PROGRAMS clinic DESTINATION ${CLINIC_INSTALLED_SOURCE})
install(FILES CMakeLists.txt CMakePresets.json environment.yml .clangd .gitattributes .gitignore
        DESTINATION ${CLINIC_INSTALLED_SOURCE})
install(DIRECTORY lessons DESTINATION ${CLINIC_INSTALLED_SOURCE} PATTERN kernel*.cu EXCLUDE)
foreach(folder IN ITEMS .devcontainer cmake common docs solutions starters)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder})
    install(DIRECTORY ${folder} DESTINATION ${CLINIC_INSTALLED_SOURCE})
  endif()
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    kernel-clinic-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
include(CPack)
