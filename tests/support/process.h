// What a test needs to know about the process that runs it.
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <cstddef>
#include <sys/types.h>

// Sanitizers slow the program and add memory of their own.
constexpr bool sanitized = SCAV_TESTS_SANITIZED;

// The size of a big test, which is smaller under sanitizers.
constexpr size_t scaled(size_t full_size) { return sanitized ? full_size / 16 : full_size; }

#define SKIP_IF_SANITIZED()                                                                        \
  if (sanitized) GTEST_SKIP() << "a sanitizer's own memory would be counted"

size_t resident_bytes();
// The part of that which is the code of the program and its libraries.
size_t mapped_file_bytes();
// The most that has been resident since the last reset.
size_t peak_resident_bytes();
void reset_peak_resident_bytes();
size_t process_threads();
// Whether the thread with this id from gettid is waiting in the kernel, or has ended.
bool thread_is_asleep(pid_t id);

#endif
