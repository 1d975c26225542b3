# The outputs, as another process reads them. statistics_test.cpp is part of scav-tests.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(Java 17 QUIET COMPONENTS Development)

add_executable(scav-observed subject.c)
target_link_libraries(scav-observed PRIVATE scav::static)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(environment SUBJECT=$<TARGET_FILE:scav-observed> JAVAC=${Java_JAVAC_EXECUTABLE} SCAV_JVM=)
if(TARGET scav-jvm)
  string(APPEND environment $<TARGET_FILE:scav-jvm>)
endif()

function(add_output_test name script)
  add_test(NAME Outputs.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(Outputs.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

add_output_test(Formats test_formats.py)
add_output_test(Files test_files.py)
if(NOT SCAV_SANITIZE)
  add_output_test(Tools test_tools.py)
endif()
