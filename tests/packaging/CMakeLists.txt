# The library as an embedder receives it, and the project's scripts.

add_executable(scav-option-table option_table.c)
target_link_libraries(scav-option-table PRIVATE scav::shared)

add_test(NAME Hello.KeepsItsListThroughScavenges COMMAND scav-hello)
set_tests_properties(Hello.KeepsItsListThroughScavenges
                     PROPERTIES PASS_REGULAR_EXPRESSION "^sum 500000500000 after [1-9]")

# The rest does not depend on how the library is built, and sanitizers add names of their own.
set(check ${CMAKE_CURRENT_SOURCE_DIR}/check_library.sh)
add_test(NAME Packaging.OptionDocs COMMAND ${check} option_docs $<TARGET_FILE:scav-option-table>)
if(SCAV_SANITIZE)
  return()
endif()

add_test(NAME Packaging.SharedExports
         COMMAND ${check} exports ${CMAKE_C_COMPILER} --dynamic $<TARGET_FILE:scav_shared>)
add_test(NAME Packaging.StaticExports
         COMMAND ${check} exports ${CMAKE_C_COMPILER} --extern-only $<TARGET_FILE:scav_static>)

find_program(CLANG clang REQUIRED)
set(strict -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror)
set(compiler_C ${CMAKE_C_COMPILER} -x c -std=c11)
set(compiler_Cxx ${CMAKE_CXX_COMPILER} -x c++ -std=c++17)
set(compiler_ClangC ${CLANG} -x c -std=c11)
set(compiler_ClangCxx ${CLANG} -x c++ -std=c++17)
foreach(name IN ITEMS C Cxx ClangC ClangCxx)
  add_test(NAME Packaging.HeadersStandAlone/${name}
           COMMAND ${check} headers ${compiler_${name}} ${strict})
  add_test(NAME Packaging.SlotTypes/${name}
           COMMAND ${check} slot_types ${compiler_${name}} ${strict})
endforeach()

add_test(NAME Packaging.CxxHeaderRefusesMisuse COMMAND ${check} cxx_misuse ${compiler_Cxx} ${strict})
add_test(NAME Packaging.ApiDocs COMMAND ${check} api_docs ${CMAKE_C_COMPILER})
add_test(NAME Packaging.AbiFactsCoverEveryStruct COMMAND ${check} abi_facts)
add_test(NAME Packaging.PauseCodeExists COMMAND ${check} pause_code $<TARGET_FILE:scav_shared>)

foreach(name IN ITEMS pkg_config find_package fetch_content library_alone archives mismatch)
  add_test(NAME Package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh ${name}
                                        ${PROJECT_BINARY_DIR} ${scav_version})
  set_tests_properties(Package.${name} PROPERTIES ENVIRONMENT
                       "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endforeach()

foreach(name IN ITEMS includes packages run)
  add_test(NAME Scripts.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_scripts.sh ${name})
endforeach()
