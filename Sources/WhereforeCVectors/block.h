// What `string_ends.c` needs of a processor to work on a block of 64 bytes: two vectors of AVX2, or four of NEON.
//
//     has_vectors()            Whether this processor may run the rest
//     look_up(table, indexes)  For each lane, one of a table's 16 bytes
//     has_top_bit(lanes)       Whether any lane has its top bit set
//     BITS(test, block)        A bit for each byte of a block that passes a test of vectors

#include "vectors.h"

enum { block_size = 64 };

#if WHEREFORE_X86

#include <immintrin.h>

#define VECTOR_TARGET __attribute__((target("avx2")))
#define VECTOR_CODE VECTOR_TARGET __attribute__((always_inline)) static inline

enum { vector_size = 32 };
typedef uint8_t vector __attribute__((vector_size(32)));

static inline bool has_vectors(void) { return __builtin_cpu_supports("avx2"); }

VECTOR_CODE vector load(const uint8_t *bytes) { return (vector)_mm256_loadu_si256((const __m256i *)bytes); }

VECTOR_CODE vector look_up(const uint8_t table[16], vector indexes) {
  return (vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256((__m128i)wherefore_load(table)), (__m256i)indexes);
}

VECTOR_CODE uint64_t top_bits(vector lanes) { return (uint32_t)_mm256_movemask_epi8((__m256i)lanes); }
VECTOR_CODE bool has_top_bit(vector lanes) { return top_bits(lanes) != 0; }

#define BITS(test, block) (top_bits(test(load(block))) | top_bits(test(load(block + 32))) << 32)

#else

#include <arm_neon.h>

#define VECTOR_TARGET
#define VECTOR_CODE __attribute__((always_inline)) static inline

enum { vector_size = 16 };
typedef wherefore_lanes vector;

// NEON is a part of Arm64.
static inline bool has_vectors(void) { return true; }

VECTOR_CODE vector load(const uint8_t *bytes) { return wherefore_load(bytes); }

VECTOR_CODE vector look_up(const uint8_t table[16], vector indexes) {
  return (vector)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)indexes);
}

VECTOR_CODE bool has_top_bit(vector lanes) { return vmaxvq_u8((uint8x16_t)lanes) >= 0x80; }

/// Each lane keeps the bit for its place among eight, and three rounds of adding neighbours gather those.
VECTOR_CODE uint64_t gathered(vector first, vector second, vector third, vector fourth) {
  const vector places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  uint8x16_t front = vpaddq_u8((uint8x16_t)(first & places), (uint8x16_t)(second & places));
  uint8x16_t back = vpaddq_u8((uint8x16_t)(third & places), (uint8x16_t)(fourth & places));
  uint8x16_t all = vpaddq_u8(front, back);
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(all, all)), 0);
}

#define BITS(test, block) \
  gathered(test(load(block)), test(load(block + 16)), test(load(block + 32)), test(load(block + 48)))

#endif
