# One x86-64 binary runs on every x86-64 processor. QEMU faults on what its model lacks.
if(SCAV_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
find_program(QEMU_X86_64 qemu-x86_64 REQUIRED)

add_executable(scav-use-popcnt use_popcnt.c)

function(add_processor_test name model)
  add_test(NAME Processor.${name}/Stress
           COMMAND ${QEMU_X86_64} -cpu ${model} $<TARGET_FILE:scav-stress> --seed 100
                   --operations 5000 --workers 2)
  add_test(NAME Processor.${name}/LacksPopcnt
           COMMAND ${QEMU_X86_64} -cpu ${model} $<TARGET_FILE:scav-use-popcnt>)
endfunction()

# SSE2, but no SSE4, popcnt, BMI or AVX.
add_processor_test(First Opteron_G1)
add_processor_test(WithBmiAlone Haswell,-popcnt)
