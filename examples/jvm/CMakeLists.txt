# scav-jvm, and its class library in lib/scav-jvm.

find_package(Java 17 QUIET COMPONENTS Development)
if(NOT Java_FOUND)
  message(STATUS "No JDK 17 or later: leaving out scav-jvm")
  return()
endif()

set(library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/scav-jvm)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS library/*.java)
# With no system modules, javac reports any use of a class that the library lacks.
add_custom_command(
  OUTPUT ${library}/module-info.class
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${library}
  COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --system none
          -source 17 -target 17 -XDstringConcat=inline -XDsuppressNotes -nowarn -d ${library}
          ${library_sources}
  DEPENDS ${library_sources}
  COMMENT "Compiling the class library of scav-jvm"
  VERBATIM)
add_custom_target(scav-jvm-library DEPENDS ${library}/module-info.class)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(scav-jvm ${sources})
add_dependencies(scav-jvm scav-jvm-library)
target_include_directories(scav-jvm PRIVATE .)
target_link_libraries(scav-jvm PRIVATE scav::static m)
file(RELATIVE_PATH library_from_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${library})
target_compile_definitions(scav-jvm PRIVATE LIBRARY_FROM_PROGRAM="${library_from_program}")

# Threaded dispatch is a GNU extension. A vector load of two slots that were just stored one by one
# stalls.
set_source_files_properties(code/interpreter.c PROPERTIES
                            COMPILE_OPTIONS "-Wno-pedantic;-fno-tree-slp-vectorize")
