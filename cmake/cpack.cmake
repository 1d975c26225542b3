# `cpack` in the build folder makes a tarball, and a .deb where Debian's tools are installed.

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VERSION ${scav_version})
set(CPACK_PACKAGE_FILE_NAME scav-${scav_version}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "Scav maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The shared and static libraries, headers for C and C++, and the manual.")
# Naming the component leaves alone the install_manifest.txt of `cmake --install`, which root may own.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} scav scav /)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/cpack_permissions.cmake)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, libhwloc-dev, liburcu-dev") # For the headers and libscav.a.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS pkg-config)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME scav-${scav_version})
string(REGEX REPLACE "[][+.*()^$?|]" [[\\\0]] source_pattern ${PROJECT_SOURCE_DIR})
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(build|\\.git/)" "/\\.[a-z]+_cache/" "/__pycache__/")

include(CPack)
