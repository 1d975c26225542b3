# The test compiles its own subject, so one build is enough. It steps with x86-64's trap flag.
if(SCAV_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

find_program(CLANG clang REQUIRED)
set(compiler_C ${CMAKE_C_COMPILER})
set(compiler_ClangC ${CLANG})
foreach(name IN ITEMS C ClangC)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/fast_paths_${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${compiler_${name}} -std=c11 -O2 -fPIE -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d
            -c ${CMAKE_CURRENT_SOURCE_DIR}/fast_paths.c -o ${object}
    DEPENDS fast_paths.c
    DEPFILE ${object}.d
    VERBATIM)
  add_executable(scav-instructions-${name} count.c ${object})
  target_link_libraries(scav-instructions-${name} PRIVATE scav::shared)
  add_test(NAME Instructions.FastPathsAreShort/${name} COMMAND scav-instructions-${name})
endforeach()
