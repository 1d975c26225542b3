// Reporting failure: errors that the caller can handle, and misuse that it cannot.
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <scav/base.h>

// Fills `error`, if there is one, and returns false.
__attribute__((format(printf, 3, 4))) bool fail_with(scav_error *error, scav_status status,
                                                     const char *format, ...);

// Prints "scav: " and the message, and aborts. Only for detected misuse or corruption.
__attribute__((format(printf, 1, 2), cold)) _Noreturn void fatal(const char *format, ...);

#endif
