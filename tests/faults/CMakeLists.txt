# Planting the faults takes minutes, and is left to scripts/plant-faults.

if(NOT SCAV_SANITIZE)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME Faults.StillApply
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_catalogue.py)
endif()
