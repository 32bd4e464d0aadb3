// The few operations that need instructions for which Swift has no spelling.
//
// Those that are defined here use only what every processor of its family has: SSE2 on x86-64, and NEON on Arm64.
// Other processors, and a build with -DWHEREFORE_PORTABLE, get plain C.

#ifndef WHEREFORE_VECTORS_H
#define WHEREFORE_VECTORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(WHEREFORE_PORTABLE)
#elif defined(__x86_64__)
#define WHEREFORE_X86 1
#elif defined(__aarch64__) && defined(__ARM_NEON) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define WHEREFORE_NEON 1
#endif

#define WHEREFORE_INLINE static inline __attribute__((always_inline))

/// Sets a bit for each control character, and each quote that is not escaped, in some blocks of 64 bytes.
///
/// It also checks all the UTF-8 and all of JSON's escapes. The last block must end in a zero.
/// False, with the marks left undefined, if anything is malformed or the processor has neither AVX2 nor NEON.
bool wherefore_mark_string_ends(const uint8_t *_Nonnull text, ptrdiff_t blocks, uint64_t *_Nonnull marks);

/// Hints that memory will soon be read. It never faults, so any number will do as the address.
WHEREFORE_INLINE void wherefore_prefetch(intptr_t address) { __builtin_prefetch((const void *)address); }

typedef uint8_t wherefore_lanes __attribute__((vector_size(16)));

WHEREFORE_INLINE wherefore_lanes wherefore_load(const uint8_t *_Nonnull bytes) {
  wherefore_lanes lanes;
  __builtin_memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

#if WHEREFORE_NEON
enum { wherefore_bits_per_lane = 4 };
#else
enum { wherefore_bits_per_lane = 1 };
#endif

/// The answers of a comparison as bits, with those of the first lane lowest.
WHEREFORE_INLINE uint64_t wherefore_bits(wherefore_lanes answers) {
#if WHEREFORE_X86
  typedef char signed_lanes __attribute__((vector_size(16)));
  return (uint32_t)__builtin_ia32_pmovmskb128((signed_lanes)answers);
#elif WHEREFORE_NEON
  // One narrowing shift keeps half of each lane.
  typedef uint16_t pairs __attribute__((vector_size(16)));
  typedef uint8_t halves __attribute__((vector_size(8)));
  return (uint64_t)__builtin_convertvector((pairs)answers >> 4, halves);
#else
  uint64_t bits = 0;
  for (int lane = 0; lane < 16; lane++) bits |= (uint64_t)(answers[lane] & 1) << lane;
  return bits;
#endif
}

/// Where the first of either of two bytes is. One must come, and up to 15 bytes after it are read.
WHEREFORE_INLINE const uint8_t *_Nonnull wherefore_find_either(const uint8_t *_Nonnull text, uint8_t one, uint8_t other) {
  for (;; text += 16) {
    wherefore_lanes lanes = wherefore_load(text);
    uint64_t found = wherefore_bits((wherefore_lanes)((lanes == one) | (lanes == other)));
    if (found) return text + __builtin_ctzll(found) / wherefore_bits_per_lane;
  }
}

/// Whether the string of JSON whose body starts here is plain ASCII, and nowhere has `first` and at `distance` after it
/// `second`, in either case. It reads up to 31 + `distance` bytes past the string.
WHEREFORE_INLINE bool wherefore_surely_lacks(const uint8_t *_Nonnull body, uint8_t first, uint8_t second, ptrdiff_t distance) {
  // A step is as much as the bits of one word can stand for.
  enum { case_bit = 0x20, step = wherefore_bits_per_lane == 1 ? 32 : 16 };
  for (;; body += step) {
    uint64_t stops = 0;
    for (int offset = 0; offset < step; offset += 16) {
      wherefore_lanes here = wherefore_load(body + offset);
      wherefore_lanes there = wherefore_load(body + offset + distance);
      wherefore_lanes pairs = (wherefore_lanes)(((here | case_bit) == (uint8_t)(first | case_bit)) &
                                                ((there | case_bit) == (uint8_t)(second | case_bit)));
      stops |= wherefore_bits(pairs | (wherefore_lanes)((here == '"') | (here == '\\') | (here >= 0x80))) << offset;
    }
    if (stops) return body[__builtin_ctzll(stops) / wherefore_bits_per_lane] == '"';
  }
}

/// The first of `places` offsets that has `first` at it, and `second` at `distance` after it. Otherwise `places`.
WHEREFORE_INLINE ptrdiff_t wherefore_find_pair(
    const uint8_t *_Nonnull text, ptrdiff_t places, uint8_t first, uint8_t second, ptrdiff_t distance) {
  if (places < 16) {
    ptrdiff_t offset = 0;
    while (offset < places && (text[offset] != first || text[offset + distance] != second)) offset++;
    return offset;
  }
  for (ptrdiff_t next = 0; next < places; next += 16) {
    // The last step overlaps the one before it, so as not to read past the end.
    ptrdiff_t offset = next < places - 16 ? next : places - 16;
    wherefore_lanes here = wherefore_load(text + offset);
    wherefore_lanes there = wherefore_load(text + offset + distance);
    uint64_t found = wherefore_bits((wherefore_lanes)((here == first) & (there == second)));
    if (found) return offset + __builtin_ctzll(found) / wherefore_bits_per_lane;
  }
  return places;
}

#endif
