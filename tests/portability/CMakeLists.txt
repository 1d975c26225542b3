# Machines other than this one. Sanitizers have their own needs of addresses and of the processor.
if(SCAV_SANITIZE)
  return()
endif()

add_executable(scav-low-addresses low_addresses.c)
target_link_libraries(scav-low-addresses PRIVATE scav_internal)
add_test(NAME Addresses.AHeapCanBeKeptBelowACeiling COMMAND scav-low-addresses)

# One x86-64 binary runs on every x86-64 processor. QEMU faults on what its model lacks.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
find_program(QEMU_X86_64 qemu-x86_64 REQUIRED)

add_executable(scav-use-popcnt use_popcnt.c)

function(add_processor_test name model)
  add_test(NAME Processor.${name}/Stress
           COMMAND ${QEMU_X86_64} -cpu ${model} $<TARGET_FILE:scav-stress> --seed 100
                   --operations 5000 --workers 2)
  set_tests_properties(Processor.${name}/Stress PROPERTIES ENVIRONMENT SCAV_STRESS_NO_FORK=1)
  add_test(NAME Processor.${name}/LacksPopcnt
           COMMAND ${QEMU_X86_64} -cpu ${model} $<TARGET_FILE:scav-use-popcnt>)
endfunction()

# SSE2, but no SSE4, popcnt, BMI or AVX.
add_processor_test(First Opteron_G1)
add_processor_test(WithBmiAlone Haswell,-popcnt)
