file(GLOB pause_sources CONFIGURE_DEPENDS pauses/*.c)
add_executable(scav-bench scav_bench.c common/support.c common/settings.c common/figures.c
               ${pause_sources})
target_include_directories(scav-bench PRIVATE .)
target_link_libraries(scav-bench PRIVATE scav::static)

add_custom_target(scav-benchmarks DEPENDS scav-bench)
