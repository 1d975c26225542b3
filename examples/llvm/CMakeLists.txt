# A program in LLVM IR with statepoints. It is left out where there is no LLVM, unless testing.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
if(BUILD_TESTING)
  set(required REQUIRED)
endif()
find_program(LLVM_OPT opt ${required})
find_program(LLVM_LLC llc ${required})
if(NOT LLVM_OPT OR NOT LLVM_LLC)
  return()
endif()

# Compiles NAME.ll to NAME.o. The section is renamed so that the linker marks its ends, and made
# writable so that the loader can relocate it.
function(compile_with_statepoints name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.ll)
  add_custom_command(
    OUTPUT ${name}.o
    BYPRODUCTS ${name}.bc
    COMMAND ${LLVM_OPT} -passes=rewrite-statepoints-for-gc ${source} -o ${name}.bc
    COMMAND ${LLVM_LLC} -O2 -frame-pointer=all -relocation-model=pic -filetype=obj ${name}.bc
            -o ${name}.o
    COMMAND ${CMAKE_OBJCOPY} --rename-section
            .llvm_stackmaps=llvm_stackmaps,alloc,load,data,contents ${name}.o
    DEPENDS ${source}
    VERBATIM)
endfunction()

compile_with_statepoints(trees)
compile_with_statepoints(forest)
add_executable(scav-llvm-example runtime.c trees.o forest.o)
target_link_libraries(scav-llvm-example PRIVATE scav::static)
