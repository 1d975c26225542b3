# Java programs that must print the same on scav-jvm as on HotSpot, and the VM's own messages.

if(NOT TARGET scav-jvm)
  return()
endif()
find_package(Java 17 REQUIRED COMPONENTS Development)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/Generated.java)
file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_custom_command(
  OUTPUT ${classes}/Check.class
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${generated}
  COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 --release 17 -d ${classes} ${programs}
          ${generated}
  DEPENDS generate.py ${programs}
  COMMENT "Compiling the Java test programs"
  VERBATIM)
add_custom_target(scav-jvm-tests ALL DEPENDS ${classes}/Check.class)
add_dependencies(scav-jvm-tests scav-jvm)

function(add_jvm_test name script)
  add_test(NAME Jvm.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  cmake_path(GET Java_JAVAC_EXECUTABLE PARENT_PATH jdk_programs)
  set(environment SCAV_JVM=$<TARGET_FILE:scav-jvm> JDK_PROGRAMS=${jdk_programs} CLASSES=${classes}
                  SANITIZED=$<BOOL:${SCAV_SANITIZE}>)
  set_tests_properties(Jvm.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

foreach(program IN LISTS programs generated)
  cmake_path(GET program STEM name)
  if(NOT name STREQUAL "Check")
    add_jvm_test(${name} same_as_hotspot.py ${name})
  endif()
endforeach()
add_jvm_test(Messages test_messages.py)
add_jvm_test(Snapshot test_snapshot.py)
