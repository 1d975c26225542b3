// USDT probes of the provider "scav", each one no-op instruction. docs/observing.md lists them.
#ifndef CORE_TELEMETRY_PROBES_H
#define CORE_TELEMETRY_PROBES_H

#if __has_include(<sys/sdt.h>)
#include <sys/sdt.h>
#ifdef __clang__
#pragma clang diagnostic ignored "-Wgnu-zero-variadic-macro-arguments" // In the macros of sdt.h.
#endif
#define PROBE(name, first, second, third) STAP_PROBE3(scav, name, first, second, third)
#else
#define PROBE(name, first, second, third) ((void)(first), (void)(second), (void)(third))
#endif

#endif
