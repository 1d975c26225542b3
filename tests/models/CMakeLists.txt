# Spin models of the collector's protocols. Each is searched in full, and then once without each
# step that it marks with WITH or WITHOUT, which must lead to a violation.
if(SCAV_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_program(SPIN spin REQUIRED)

function(add_search model name step expected)
  # With -b, running into the depth limit is an error. -t names the file of the failing run.
  add_test(NAME Model.${model}/${name} COMMAND ./pan -b -m200000 -w22 -n -t${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${model})
  set_tests_properties(Model.${model}/${name} PROPERTIES ENVIRONMENT REMOVED_STEP=${step}
                       PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

foreach(model IN ITEMS work_stealing waking safepoints leases)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${model}.pml)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${model})
  add_custom_command(
    OUTPUT ${model}/pan
    COMMAND ${SPIN} -a ${source}
    COMMAND ${CMAKE_C_COMPILER} -O1 -w -DSAFETY -o pan pan.c
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${model}
    DEPENDS ${source} removal.pml
    VERBATIM)
  list(APPEND verifiers ${model}/pan)

  add_search(${model} holds "" "Full statespace search.*errors: 0\n")
  set_tests_properties(Model.${model}/holds PROPERTIES
                       FAIL_REGULAR_EXPRESSION "Search not completed;out of memory")

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REGEX MATCHALL "WITH(OUT)?\\([a-z_0-9]+" steps "${text}")
  list(TRANSFORM steps REPLACE ".*\\(" "")
  list(REMOVE_DUPLICATES steps)
  foreach(step IN LISTS steps)
    add_search(${model} fails_without_${step} ${step} "pan:1: (assertion violated|invalid end state)")
  endforeach()
endforeach()
add_custom_target(scav-models ALL DEPENDS ${verifiers})
