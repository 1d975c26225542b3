# The manual: its examples run, its links lead somewhere, and its chart is drawn truly.
if(SCAV_SANITIZE)
  return()
endif()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name IN ITEMS examples references chart)
  add_test(NAME Docs.${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Docs.${name} PROPERTIES ENVIRONMENT SCAV_BUILD=${PROJECT_BINARY_DIR})
endforeach()
