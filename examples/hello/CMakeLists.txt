add_executable(scav-hello hello.c)
target_link_libraries(scav-hello PRIVATE scav::shared)

if(BUILD_TESTING)
  add_test(NAME Hello.KeepsItsListThroughScavenges COMMAND scav-hello)
  set_tests_properties(Hello.KeepsItsListThroughScavenges
                       PROPERTIES PASS_REGULAR_EXPRESSION "^sum 500000500000 after [1-9]")
endif()
