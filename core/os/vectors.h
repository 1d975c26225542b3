// Ways to move words that only some processors have.
#ifndef CORE_OS_VECTORS_H
#define CORE_OS_VECTORS_H

#include "core/os/processor.h"

#include <string.h>

enum { LINE_WORDS = CACHE_LINE_BYTES / WORD_BYTES };

#if defined(__x86_64__)
#include <immintrin.h>

// Used like WITH_BIT_INSTRUCTIONS. Other architectures leave it undefined.
#define WITH_VECTOR_COMPRESS __attribute__((target("popcnt,bmi,bmi2,avx512f,avx512dq,prfchw")))
// VBMI2 is not used. It tells the processors that do not lower their clock for wide vectors.
static inline bool has_vector_compress(void) {
  return has_bit_instructions() && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vbmi2");
}

// Copies the words of a line that `wanted` has bits for, and touches no others. Returns the word
// after the last one written.
WITH_VECTOR_COMPRESS ALWAYS_INLINE word *compress_line(const word *line, uint8_t wanted, word *to) {
  unsigned count = (unsigned)__builtin_popcount(wanted);
  __m512i words = _mm512_maskz_compress_epi64(wanted, _mm512_maskz_loadu_epi64(wanted, line));
  _mm512_mask_storeu_epi64(to, (__mmask8)_bzhi_u32(UINT8_MAX, count), words);
  return to + count;
}

// Copies words, perhaps downwards onto themselves, without first fetching the lines that they go
// to. Other threads see them only after end_streaming.
ALWAYS_INLINE void stream_words(word *to, const word *from, size_t count) {
  size_t done = (address)to / WORD_BYTES % 2;
  if (done) _mm_stream_si64((long long *)to, (long long)*from);
#pragma GCC unroll 4
  for (; done + 1 < count; done += 2)
    _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
  if (done < count) _mm_stream_si64((long long *)(to + done), (long long)from[done]);
}
static inline void end_streaming(void) { _mm_sfence(); }
#else
ALWAYS_INLINE void stream_words(word *to, const word *from, size_t count) {
  memmove(to, from, count * WORD_BYTES);
}
static inline void end_streaming(void) {}
#endif

#endif
