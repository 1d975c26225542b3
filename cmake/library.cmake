# libscav, compiled once and linked as scav::shared and scav::static. Both export only scav_ names.

set(scav_requirement REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/scav-dependencies.cmake)
set(scav_dependencies Threads::Threads PkgConfig::scav_system m)

file(GLOB_RECURSE scav_sources CONFIGURE_DEPENDS core/*.c roots/*.c workers/*.c tasks/*.c)
add_library(scav_objects OBJECT ${scav_sources})
set_target_properties(scav_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(scav_objects PRIVATE -fno-semantic-interposition -ffunction-sections)
# Packing a work entry into a vector register puts two slow moves between each object and the next.
target_compile_options(scav_objects PRIVATE -fno-tree-slp-vectorize)
target_include_directories(scav_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(scav_objects PUBLIC ${scav_dependencies})

# Whatever a parent project or a distribution asks for, the merge below needs machine code, and
# files have static names in common.
set_target_properties(scav_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
target_compile_options(scav_objects PRIVATE -fno-lto)
# A parent that chose no build type would get an unoptimised collector.
target_compile_options(scav_objects PRIVATE $<$<CONFIG:>:-O2>)

# Hidden visibility means nothing in an archive, so merge the objects and make those names local.
# The names with dots, for probes and unwinding, must stay global: the linker keeps one of each.
set(scav_merged ${PROJECT_BINARY_DIR}/scav.o)
set(scav_layout ${CMAKE_CURRENT_LIST_DIR}/pause_code.ld)
add_custom_command(
  OUTPUT ${scav_merged}
  COMMAND ${CMAKE_LINKER} -r -T ${scav_layout} -o ${scav_merged} $<TARGET_OBJECTS:scav_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=scav_*
          --keep-global-symbol=_.stapsdt.base --keep-global-symbol=DW.ref.* ${scav_merged}
  DEPENDS scav_objects $<TARGET_OBJECTS:scav_objects> ${scav_layout}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(scav_merge DEPENDS ${scav_merged})

add_library(scav_shared SHARED ${scav_merged})
string(REGEX MATCH "^[0-9]+\\.[0-9]+" scav_soversion ${scav_version})
set_target_properties(scav_shared PROPERTIES VERSION ${scav_version} SOVERSION ${scav_soversion})
target_link_libraries(scav_shared PRIVATE ${scav_dependencies})
# Threads that exit while attached run a destructor in the library, so it must stay loaded.
target_link_options(scav_shared PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)

add_library(scav_static STATIC ${scav_merged})
target_link_libraries(scav_static INTERFACE ${scav_dependencies})

# As for an installed package, a parent's warnings are not about these headers.
set(headers_are SYSTEM)
if(PROJECT_IS_TOP_LEVEL)
  set(headers_are "")
endif()
foreach(kind IN ITEMS shared static)
  add_dependencies(scav_${kind} scav_merge)
  set_target_properties(scav_${kind} PROPERTIES OUTPUT_NAME scav EXPORT_NAME ${kind}
                                                LINKER_LANGUAGE C)
  target_include_directories(scav_${kind} ${headers_are}
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  add_library(scav::${kind} ALIAS scav_${kind})
endforeach()
