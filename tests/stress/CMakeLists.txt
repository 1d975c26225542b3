file(GLOB stress_sources CONFIGURE_DEPENDS *.c operations/*.c)
add_executable(scav-stress ${stress_sources})
target_link_libraries(scav-stress PRIVATE scav_internal)

function(add_stress_test name)
  add_test(NAME Stress.${name} COMMAND scav-stress ${ARGN})
  set_tests_properties(Stress.${name} PROPERTIES TIMEOUT 150)
endfunction()

if(SCAV_SANITIZE)
  set(operations 20000)
else()
  set(operations 60000)
endif()
foreach(seed IN ITEMS 100 200 300 400)
  add_stress_test(Seed${seed} --seed ${seed} --operations ${operations})
endforeach()
add_stress_test(MoreMutatorsThanCores --seed 500 --operations 20000 --mutators 32)
add_stress_test(CollectionAtEveryAllocation --seed 600 --operations 200 --mutators 2
                --options collect_every=1,protect_evacuated=true,verify=true)

# The heap equals the model in runs where workers are seen to share work and to race for objects.
set(races --delays 16 --seconds 100 --until shared-copying --until steals --until lost-claims)
set(scavenging wake_all=true,full_only=false,ignore_explicit=false,collect_every=0)
set(seed 1000)
foreach(encoding IN ITEMS plain tagged nan-boxed)
  math(EXPR seed "${seed} + 100")
  add_stress_test(Workers1/${encoding} --seed ${seed} --workers 1 --encoding ${encoding}
                  --operations 20000 --options ${scavenging})
  foreach(workers IN ITEMS 2 3 8 64)
    math(EXPR seed "${seed} + 100")
    add_stress_test(Workers${workers}/${encoding} --seed ${seed} --workers ${workers}
                    --encoding ${encoding} ${races} --options ${scavenging})
  endforeach()
  add_stress_test(SmallWorkStack/${encoding} --seed ${seed} --workers 3 --encoding ${encoding}
                  ${races} --until overflows --options ${scavenging},work_stack_entries=16)
endforeach()

add_test(NAME Stress.CommandLine
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.sh $<TARGET_FILE:scav-stress>)
set_tests_properties(Stress.CommandLine PROPERTIES TIMEOUT 150)
