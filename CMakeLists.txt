cmake_minimum_required(VERSION 3.22)
# No VERSION here: CMake would make it that of a parent project which has none.
project(scav LANGUAGES C DESCRIPTION "Parallel, moving, generational garbage collector for VMs")

file(STRINGS include/scav/abi.h version_lines REGEX "^#define SCAV_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers . scav_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/scav/abi.h)

option(SCAV_INSTALL "Let cmake --install install Scav" ${PROJECT_IS_TOP_LEVEL})
option(SCAV_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
set(SCAV_SANITIZE "" CACHE STRING "List of sanitizers, such as address;undefined")

# Inside another project Scav is the library alone, and these settings belong to the parent.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  option(SCAV_BUILD_PROGRAMS "Build the benchmarks and examples" ${BUILD_TESTING})
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${SCAV_WARNINGS_AS_ERRORS}>:-Werror>)
if(SCAV_SANITIZE)
  list(JOIN SCAV_SANITIZE "," sanitizers)
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${sanitizers})
endif()

include(cmake/library.cmake)
if(SCAV_INSTALL)
  include(cmake/install.cmake)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
include(cmake/cpack.cmake)

# For the tests, which also call what the libraries hide.
add_library(scav_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(scav_internal PUBLIC scav_objects)

add_custom_target(scav-libraries)
add_dependencies(scav-libraries scav_shared scav_static)

if(BUILD_TESTING)
  enable_testing()
endif()
if(SCAV_BUILD_PROGRAMS)
  # Everything but the tests.
  add_custom_target(scav-programs)
  add_executable(scav-hello examples/hello.c)
  target_link_libraries(scav-hello PRIVATE scav::shared)
  add_dependencies(scav-programs scav-libraries scav-hello)
  file(GLOB programs CONFIGURE_DEPENDS perf/CMakeLists.txt examples/*/CMakeLists.txt)
  foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH directory)
    add_subdirectory(${directory})
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      add_dependencies(scav-programs ${target})
    endforeach()
  endforeach()
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
