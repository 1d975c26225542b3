# Code that LLVM compiled. examples/llvm finds the tools, and says how to use them.
if(NOT TARGET scav-llvm-example)
  return()
endif()

compile_with_statepoints(shapes)
add_executable(scav-llvm-shapes shapes.c shapes.o)
target_link_libraries(scav-llvm-shapes PRIVATE scav::static)
add_test(NAME Llvm.FrameShapes COMMAND scav-llvm-shapes)

# Each of the 20 trees sums to 2^13 - 14.
function(add_example_test name options collections)
  add_test(NAME Llvm.Example${name} COMMAND scav-llvm-example)
  set_tests_properties(Llvm.Example${name} PROPERTIES ENVIRONMENT SCAV_OPTIONS=${options}
                       PASS_REGULAR_EXPRESSION "^sum 163560 after ${collections} full collections\n$")
endfunction()

add_example_test(AsItIs "" "[1-9][0-9]* young and [0-9]+")
add_example_test(Scavenged collect_every=997,protect_evacuated=true,verify=true
                 "[1-9][0-9]+ young and [0-9]+")
add_example_test(Compacted collect_every=997,full_only=true,verify=true "0 young and [1-9][0-9]+")
