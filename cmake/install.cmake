# What `cmake --install` puts in place: the component `scav`, which can be moved afterwards.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME scav)
set(generated ${PROJECT_BINARY_DIR}/package)

install(DIRECTORY include/scav DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# GNUInstallDirs would name the folder after a parent project.
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/scav)
install(FILES README.md CHANGELOG.md DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})
install(FILES examples/hello.c DESTINATION ${manual}/examples)

# For an hwloc or liburcu outside the system's folders.
set_target_properties(scav_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/scav)
foreach(kind IN ITEMS shared static)
  install(TARGETS scav_${kind} EXPORT scav-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT scav-${kind} NAMESPACE scav:: DESTINATION ${cmake_files})
endforeach()
write_basic_package_version_file(${generated}/scav-config-version.cmake VERSION ${scav_version}
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/scav-config.cmake cmake/scav-dependencies.cmake
              ${generated}/scav-config-version.cmake DESTINATION ${cmake_files})

function(write_pkg_config_file flavour pc_prefix pc_run_path)
  cmake_path(APPEND pc_libdir [[${prefix}]] ${CMAKE_INSTALL_LIBDIR})
  cmake_path(APPEND pc_includedir [[${prefix}]] ${CMAKE_INSTALL_INCLUDEDIR})
  list(JOIN scav_system_LDFLAGS " " pc_dependencies)
  configure_file(cmake/scav.pc.in ${generated}/${flavour}/scav.pc @ONLY)
endfunction()

# Anywhere but under /usr, the file finds the prefix from its own place, and gives programs a run
# path, so that they need neither ldconfig nor LD_LIBRARY_PATH. `--prefix` and CPack choose late.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE up_to_prefix)
write_pkg_config_file(movable "\${pcfiledir}/${up_to_prefix}" [[ -Wl,-rpath,${libdir}]])
write_pkg_config_file(system /usr "")
string(CONFIGURE [[
  set(scav_flavour movable)
  if(CMAKE_INSTALL_PREFIX MATCHES "(^|/_CPack_Packages/.*/DEB/.*)/usr$")
    set(scav_flavour system)
  endif()
  cmake_path(APPEND CMAKE_INSTALL_PREFIX "@CMAKE_INSTALL_LIBDIR@" pkgconfig OUTPUT_VARIABLE scav_folder)
  file(INSTALL "@generated@/${scav_flavour}/scav.pc" DESTINATION "${scav_folder}")
]] install_pkg_config_file @ONLY)
install(CODE "${install_pkg_config_file}")
