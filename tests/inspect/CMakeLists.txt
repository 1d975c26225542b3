target_sources(scav-tests PRIVATE inspect_fixture.cpp)

add_executable(inspect-without-memory without_memory.c)
target_link_libraries(inspect-without-memory PRIVATE scav_internal)
target_link_options(inspect-without-memory PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=strdup)
add_test(NAME Inspection.FailsCleanlyWithoutMemory COMMAND inspect-without-memory)
