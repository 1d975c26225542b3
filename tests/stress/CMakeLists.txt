file(GLOB stress_sources CONFIGURE_DEPENDS *.c operations/*.c)
add_executable(scav-stress ${stress_sources})
target_link_libraries(scav-stress PRIVATE scav_internal)
target_compile_definitions(scav-stress PRIVATE SCAV_TESTS_SANITIZED=$<BOOL:${SCAV_SANITIZE}>)

function(add_stress_test name)
  add_test(NAME Stress.${name} COMMAND ${ARGN})
  set_tests_properties(Stress.${name} PROPERTIES TIMEOUT 600)
endfunction()

function(add_stress_run name)
  add_stress_test(${name} scav-stress --patience 300 ${ARGN})
endfunction()

if(SCAV_SANITIZE)
  set(round 5000)
  set(operations 15000)
else()
  set(round 20000)
  set(operations 60000)
endif()
foreach(seed IN ITEMS 100 200 300 400)
  add_stress_run(Seed${seed} --seed ${seed} --operations ${operations})
endforeach()
add_stress_run(MoreMutatorsThanCores --seed 500 --operations 20000 --mutators 32)
add_stress_run(CollectionAtEveryAllocation --seed 600 --operations 600 --mutators 2
               --options collect_every=1,protect_evacuated=true,verify=true)

# The heap equals the model in runs where workers are seen to share work and to race for objects.
# These runs go on until that happens. Their delays sleep, so it does on one processor too.
set(races --round ${round} --delays 64 --until shared-copying --until steals --until lost-claims)
set(collecting full_only=false,ignore_explicit=false,collect_every=0)
set(scavenging wake_all=true,${collecting})
set(seed 1000)
foreach(encoding IN ITEMS plain tagged nan-boxed)
  math(EXPR seed "${seed} + 100")
  add_stress_run(Workers1/${encoding} --seed ${seed} --workers 1 --encoding ${encoding}
                 --operations ${round} --options ${scavenging})
  foreach(workers IN ITEMS 2 3 8 64)
    math(EXPR seed "${seed} + 100")
    add_stress_run(Workers${workers}/${encoding} --seed ${seed} --workers ${workers}
                   --encoding ${encoding} ${races} --options ${scavenging})
  endforeach()
  add_stress_run(SmallWorkStack/${encoding} --seed ${seed} --workers 3 --encoding ${encoding}
                 ${races} --until overflows --options ${scavenging},work_stack_entries=16)
endforeach()
add_stress_run(SharedCardsAndCompaction --seed 3000 --workers 4 ${races} --until shared-cards
               --until shared-marking --until shared-sliding --options ${scavenging})
add_stress_run(GraphsWakeHelpers --seed 3100 --workers 4 --delays 64 --until helpers-needed
               --until steals --options wake_all=false,young_size=0,${collecting})

add_stress_test(CommandLine ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.sh
                $<TARGET_FILE:scav-stress>)
if(NOT SCAV_SANITIZE)
  add_stress_test(UsesTheWholeApi ${CMAKE_CURRENT_SOURCE_DIR}/whole_api_test.sh)
endif()
