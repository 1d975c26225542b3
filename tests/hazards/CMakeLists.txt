# The *_test.cpp files here are part of scav-tests.
if(SCAV_SANITIZE)
  return()
endif()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME Docs.promises COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_promises.py)
