# What libscav links to. The build and the installed package both read this, having set
# scav_requirement to REQUIRED or QUIET.
find_package(Threads ${scav_requirement})
find_package(PkgConfig ${scav_requirement})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(scav_system ${scav_requirement} IMPORTED_TARGET hwloc>=2.1 liburcu-cds>=0.13)
endif()
