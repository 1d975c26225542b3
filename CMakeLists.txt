cmake_minimum_required(VERSION 3.22)
project(scav VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCAV_BUILD_PROGRAMS "Build the benchmarks and examples" ${BUILD_TESTING})
option(SCAV_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
set(SCAV_SANITIZE "" CACHE STRING "List of sanitizers, such as address;undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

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

if(BUILD_TESTING)
  enable_testing()
endif()
if(SCAV_BUILD_PROGRAMS)
  # Everything but the tests.
  add_custom_target(scav-programs)
  add_dependencies(scav-programs scav_shared scav_static)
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
if(BUILD_TESTING AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  add_subdirectory(tests)
endif()
