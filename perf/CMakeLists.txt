file(GLOB pause_sources CONFIGURE_DEPENDS pauses/*.c)
file(GLOB program_sources CONFIGURE_DEPENDS programs/*.c)
list(APPEND program_sources common/support.c common/settings.c)

add_executable(scav-bench scav_bench.c common/figures.c kinds/all_kinds.c programs/scav/collector.c
               ${program_sources} ${pause_sources})
target_include_directories(scav-bench PRIVATE . programs/scav)
target_link_libraries(scav-bench PRIVATE scav::static)

# What scripts/compare runs.
add_custom_target(scav-benchmarks)
add_dependencies(scav-benchmarks scav-bench)

file(GLOB operation_sources CONFIGURE_DEPENDS operations/*.c)
list(APPEND operation_sources programs/threads.c programs/pause_log.c common/support.c
     common/settings.c)

function(add_operations target collector linkage)
  file(GLOB own_sources CONFIGURE_DEPENDS operations/${collector}/*.c programs/${collector}/collector.c)
  add_executable(${target} ${operation_sources} ${own_sources})
  target_include_directories(${target} PRIVATE . programs/${collector})
  target_compile_definitions(${target} PRIVATE LINKAGE="${linkage}")
  target_link_libraries(${target} PRIVATE ${ARGN} Threads::Threads)
  add_dependencies(scav-benchmarks ${target})
endfunction()

foreach(linkage IN ITEMS static shared)
  add_operations(scav-operations-${linkage} scav ${linkage} scav::${linkage})
  target_sources(scav-operations-${linkage} PRIVATE common/figures.c)
endforeach()

# Boehm's collector reads every stack and stops threads by signal, which sanitizers do not allow.
pkg_check_modules(boehm QUIET IMPORTED_TARGET bdw-gc>=8.2)
if(boehm_FOUND AND NOT SCAV_SANITIZE)
  add_executable(boehm-bench programs/boehm/boehm_bench.c programs/boehm/collector.c
                 ${program_sources})
  target_include_directories(boehm-bench PRIVATE . programs/boehm)
  target_link_libraries(boehm-bench PRIVATE PkgConfig::boehm Threads::Threads)
  add_dependencies(scav-benchmarks boehm-bench)
  add_operations(boehm-operations boehm shared PkgConfig::boehm)
endif()

if(BUILD_TESTING)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  file(GLOB test_files CONFIGURE_DEPENDS tests/test_*.py)
  foreach(test_file IN LISTS test_files)
    cmake_path(GET test_file STEM module)
    string(REPLACE test_ Benchmarks. name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest tests.${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT SCAV_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endif()

add_executable(scav-inspections inspection/main.c common/support.c)
target_include_directories(scav-inspections PRIVATE .)
target_link_libraries(scav-inspections PRIVATE scav::static)
