# scav-tests is every tests/*/*_test.cpp. It reaches internals only through the C in tests/shim/.
# A folder with a CMakeLists.txt of its own adds further programs and tests.

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# The time goes into compiling the tests, and into running the library.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")

find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp shim/*.c)
add_executable(scav-tests ${test_sources})
target_link_libraries(scav-tests PRIVATE scav_internal GTest::gmock)
target_compile_definitions(scav-tests PRIVATE SCAV_TESTS_SANITIZED=$<BOOL:${SCAV_SANITIZE}>)

# Given a plain -include, clang-tidy would try to load gcc's precompiled header.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Winvalid-pch -Wp,-include -Xpreprocessor <PCH_HEADER>)
endif()
target_precompile_headers(scav-tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")

gtest_discover_tests(scav-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 120 LABELS googletest)

file(GLOB test_folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS test_folders)
  cmake_path(GET folder PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
