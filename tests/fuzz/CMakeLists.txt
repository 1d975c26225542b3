# libFuzzer targets for the parsers, built by clang under ASan and UBSan. Target NAME is the program
# fuzz/NAME in the build folder, and starts from the files in fuzz/NAME-seeds.
if(SCAV_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_program(CLANG clang REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/fuzz)
set(includes ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/examples/jvm)
list(TRANSFORM includes PREPEND -I OUTPUT_VARIABLE include_flags)

# SOURCES are instrumented. They are rebuilt with the target BUILT_WITH, which knows their headers.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "BUILT_WITH;RUNS" "SOURCES;LIBRARIES;SEED_COMMAND")
  list(TRANSFORM fuzzer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c)
  set(seeds ${folder}/${name}-seeds)
  file(MAKE_DIRECTORY ${seeds})
  # With address randomisation at its widest, clang 14's ASan can collide with a PIE.
  add_custom_command(
    OUTPUT ${folder}/${name}
    COMMAND ${CLANG} -std=c11 -D_GNU_SOURCE -O1 -g -no-pie -fsanitize=fuzzer,address,undefined
            -fno-sanitize-recover=all ${include_flags} ${source} ${fuzzer_SOURCES}
            ${fuzzer_LIBRARIES} -o ${folder}/${name}
    COMMAND ${fuzzer_SEED_COMMAND}
    WORKING_DIRECTORY ${seeds}
    DEPENDS ${source} target.h ${fuzzer_SOURCES} ${fuzzer_BUILT_WITH}
    VERBATIM)
  add_custom_target(scav-fuzz-${name} ALL DEPENDS ${folder}/${name})

  # For the project's warnings, and for clang-tidy.
  add_library(scav_fuzz_${name} OBJECT ${source})
  target_include_directories(scav_fuzz_${name} PRIVATE ${includes})

  # libFuzzer adds its finds to the first folder that it is given, so each run starts with a new one.
  add_test(NAME Fuzz.${name}
           COMMAND sh -c "rm -rf $0-test && mkdir $0-test && exec ./$0 \"$@\" $0-test $0-seeds"
                   ${name} -seed=1 -runs=${fuzzer_RUNS} -max_len=8192 -malloc_limit_mb=4
           WORKING_DIRECTORY ${folder})
endfunction()

add_fuzzer(options RUNS 100000 BUILT_WITH scav_internal
           SOURCES core/options.c core/option_text.c LIBRARIES $<TARGET_FILE:scav_internal>
           SEED_COMMAND ${CMAKE_COMMAND} -DHEADER=${PROJECT_SOURCE_DIR}/include/scav/options.h
                        -P ${CMAKE_CURRENT_SOURCE_DIR}/option_seeds.cmake)

if(TARGET scav-llvm-example)
  add_fuzzer(llvm_maps RUNS 20000 BUILT_WITH scav-llvm-example
             SOURCES roots/threads/llvm_parser.c LIBRARIES $<TARGET_FILE:scav_internal>
             SEED_COMMAND ${CMAKE_OBJCOPY} -O binary --only-section=llvm_stackmaps
                          $<TARGET_FILE:scav-llvm-example> example)
  add_dependencies(scav-fuzz-llvm_maps scav_internal)
endif()

if(TARGET scav-jvm)
  set(parser class.c class_file.c descriptor.c dispatch.c layout.c ../runtime/memory.c)
  list(TRANSFORM parser PREPEND examples/jvm/classes/)
  set(examples lang/Object lang/Thread lang/Double lang/Enum util/function/Predicate
               util/concurrent/TimeUnit)
  list(TRANSFORM examples REPLACE ".+" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/scav-jvm/java/\\0.class")
  add_fuzzer(class_file RUNS 10000 BUILT_WITH scav-jvm SOURCES ${parser}
             SEED_COMMAND ${CMAKE_COMMAND} -E copy ${examples} .)

  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME Fuzz.ClassFileLimits
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_class_limits.py)
  set_tests_properties(Fuzz.ClassFileLimits PROPERTIES ENVIRONMENT SCAV_JVM=$<TARGET_FILE:scav-jvm>)
endif()
