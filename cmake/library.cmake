# libscav, compiled once and packaged three ways:
#   scav::shared, scav::static   export only scav_ names
#   scav_internal                for the test shim, which also calls the rest

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.1)
pkg_check_modules(urcu REQUIRED IMPORTED_TARGET liburcu-cds>=0.13)
set(scav_dependencies Threads::Threads PkgConfig::hwloc PkgConfig::urcu m)

file(GLOB_RECURSE scav_sources CONFIGURE_DEPENDS core/*.c roots/*.c workers/*.c tasks/*.c)
add_library(scav_objects OBJECT ${scav_sources})
set_target_properties(scav_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(scav_objects PRIVATE -fno-semantic-interposition -ffunction-sections)
# Packing a work entry into a vector register puts two slow moves between each object and the next.
target_compile_options(scav_objects PRIVATE -fno-tree-slp-vectorize)
target_include_directories(scav_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(scav_objects PUBLIC ${scav_dependencies})

add_library(scav_internal STATIC)
target_link_libraries(scav_internal PUBLIC scav_objects)

# Hidden visibility means nothing in an archive, so merge the objects and make those names local.
set(scav_merged ${PROJECT_BINARY_DIR}/scav.o)
set(scav_layout ${CMAKE_CURRENT_LIST_DIR}/pause_code.ld)
add_custom_command(
  OUTPUT ${scav_merged}
  COMMAND ${CMAKE_LINKER} -r -T ${scav_layout} -o ${scav_merged} $<TARGET_OBJECTS:scav_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=scav_* ${scav_merged}
  DEPENDS scav_objects $<TARGET_OBJECTS:scav_objects> ${scav_layout}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(scav_merge DEPENDS ${scav_merged})

add_library(scav_shared SHARED ${scav_merged})
set_target_properties(scav_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(scav_shared PRIVATE ${scav_dependencies})
# Threads that exit while attached run a destructor in the library, so it must stay loaded.
target_link_options(scav_shared PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)

add_library(scav_static STATIC ${scav_merged})
target_link_libraries(scav_static INTERFACE ${scav_dependencies})

foreach(kind IN ITEMS shared static)
  add_dependencies(scav_${kind} scav_merge)
  set_target_properties(scav_${kind} PROPERTIES OUTPUT_NAME scav LINKER_LANGUAGE C)
  target_include_directories(scav_${kind} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  add_library(scav::${kind} ALIAS scav_${kind})
endforeach()
