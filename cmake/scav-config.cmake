# find_package(scav) gives scav::shared. It also gives scav::static if what that links to is found,
# which find_package(scav COMPONENTS static) insists on.
include("${CMAKE_CURRENT_LIST_DIR}/scav-shared.cmake")

set(scav_requirement QUIET)
include("${CMAKE_CURRENT_LIST_DIR}/scav-dependencies.cmake")
if(TARGET Threads::Threads AND TARGET PkgConfig::scav_system)
  include("${CMAKE_CURRENT_LIST_DIR}/scav-static.cmake")
endif()

foreach(scav_component IN LISTS scav_FIND_COMPONENTS)
  set(scav_${scav_component}_FOUND FALSE)
  if(TARGET scav::${scav_component})
    set(scav_${scav_component}_FOUND TRUE)
  elseif(scav_FIND_REQUIRED_${scav_component})
    set(scav_FOUND FALSE)
    set(scav_NOT_FOUND_MESSAGE "There is no scav::${scav_component}. The components are shared and \
static, and static needs pkg-config and the development files of hwloc and liburcu.")
  endif()
endforeach()
