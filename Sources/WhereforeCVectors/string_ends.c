// Finds where JSON's strings can end, and checks what is inside them, 64 bytes at a time.

#include "vectors.h"

#if WHEREFORE_X86 || WHEREFORE_NEON

#include "block.h"

// What two neighbouring bytes can do wrong in UTF-8. The method is Keiser and Lemire's: three half-bytes each allow
// some faults, and a fault that all three allow is there.
enum {
  cut_short = 1 << 0,      // A lead, and then no continuation
  stray = 1 << 1,          // ASCII, and then a continuation
  overlong_2 = 1 << 2,     // C0 or C1
  overlong_3 = 1 << 3,     // E0, and then 80 to 9F
  surrogate = 1 << 4,      // ED, and then A0 to BF
  too_large = 1 << 5,      // F4 or more, and then 90 to BF
  wrong_before_90 = 1 << 6,  // F0, or F5 or more, and then 80 to 8F
  continued = 1 << 7,      // Two continuations, which are right only after the lead of three or four bytes

  any_first = cut_short | stray | continued,
  past_f4 = any_first | too_large | wrong_before_90,
  any_continuation = stray | overlong_2 | continued,
};

static const uint8_t by_first_high[16] = {
    [0x0 ... 0x7] = stray,
    [0x8 ... 0xB] = continued,
    [0xC] = cut_short | overlong_2,
    [0xD] = cut_short,
    [0xE] = cut_short | overlong_3 | surrogate,
    [0xF] = cut_short | too_large | wrong_before_90,
};

static const uint8_t by_first_low[16] = {
    [0x0] = any_first | overlong_2 | overlong_3 | wrong_before_90,
    [0x1] = any_first | overlong_2,
    [0x2 ... 0x3] = any_first,
    [0x4] = any_first | too_large,
    [0x5 ... 0xC] = past_f4,
    [0xD] = past_f4 | surrogate,
    [0xE ... 0xF] = past_f4,
};

static const uint8_t by_second_high[16] = {
    [0x0 ... 0x7] = cut_short,
    [0x8] = any_continuation | overlong_3 | wrong_before_90,
    [0x9] = any_continuation | overlong_3 | too_large,
    [0xA ... 0xB] = any_continuation | surrogate | too_large,
    [0xC ... 0xF] = cut_short,
};

/// Not zero in each lane whose byte cannot follow the three before it, which it reads.
VECTOR_CODE vector encoding_faults(const uint8_t *text) {
  vector first = load(text - 1);
  vector faults = look_up(by_first_high, first >> 4) & look_up(by_first_low, first & 0xF);
  faults &= look_up(by_second_high, load(text) >> 4);
  vector must_continue = (vector)((load(text - 2) >= 0xE0) | (load(text - 3) >= 0xF0));
  return faults ^ (must_continue & (uint8_t)continued);
}

VECTOR_CODE vector is_quote(vector bytes) { return (vector)(bytes == '"'); }
VECTOR_CODE vector is_control(vector bytes) { return (vector)(bytes < ' '); }
VECTOR_CODE vector is_stop(vector bytes) { return is_quote(bytes) | is_control(bytes); }
VECTOR_CODE vector is_backslash(vector bytes) { return (vector)(bytes == '\\'); }
VECTOR_CODE vector is_u(vector bytes) { return (vector)(bytes == 'u'); }

VECTOR_CODE vector is_hex_digit(vector bytes) {
  return (vector)((bytes - '0' < 10) | ((bytes | 0x20) - 'a' < 6));
}

VECTOR_CODE vector may_be_escaped(vector bytes) {
  // Each byte is looked up by its low half. `b` and `r` share theirs with the quote, and differ in one bit.
  static const uint8_t some[16] = {['"' & 15] = '"', ['\\' & 15] = '\\', ['/' & 15] = '/', ['f' & 15] = 'f', ['n' & 15] = 'n',
                                   ['t' & 15] = 't', ['u' & 15] = 'u', [0] = 1};
  return (vector)((look_up(some, bytes & 15) == bytes) | ((bytes & 0xEF) == 'b'));
}

/// What the escapes of one block leave to the next.
struct open_escape {
  /// 1 if the first byte is escaped.
  uint64_t escaped;
  /// A bit for each of the first bytes that must be a hexadecimal digit.
  uint64_t digits;
};

/// A bit for each byte of a block that follows an odd number of backslashes. Those that may not go into `faults`.
VECTOR_CODE uint64_t escaped_bytes(const uint8_t *block, struct open_escape *open, uint64_t *faults) {
  const uint64_t even = 0x5555555555555555;
  uint64_t backslashes = BITS(is_backslash, block) & ~open->escaped;
  // Adding a run's first bit to the run clears it, which tells the runs that start at an even place from the rest.
  uint64_t starts = backslashes & ~(backslashes << 1);
  uint64_t in_even_runs = backslashes & ~(backslashes + (starts & even));
  uint64_t escapers = backslashes & ~(in_even_runs ^ even);
  uint64_t escaped = escapers << 1 | open->escaped;

  uint64_t units = escaped & BITS(is_u, block);
  uint64_t digits = units << 1 | units << 2 | units << 3 | units << 4 | open->digits;
  *faults |= (escaped & ~BITS(may_be_escaped, block)) | (digits & ~BITS(is_hex_digit, block));
  open->escaped = escapers >> 63;
  open->digits = units >> 63 | units >> 62 | units >> 61 | units >> 60;
  return escaped;
}

/// Whether the UTF-8 of a block is valid, with any character that starts in the block before it.
VECTOR_CODE bool is_well_encoded(const uint8_t *block) {
  vector faults = {0};
  for (int offset = 0; offset < block_size; offset += vector_size) faults |= encoding_faults(block + offset);
  return !has_top_bit((vector)(faults != 0));
}

/// Whether a character is still open at this place.
static inline bool is_cut_short(const uint8_t *end) { return (end[-1] >= 0xC0) | (end[-2] >= 0xE0) | (end[-3] >= 0xF0); }

/// Which of up to 64 blocks need a closer look.
struct unusual_blocks {
  uint64_t outside_ascii;
  uint64_t with_backslash;
};

/// Marks every quote. It only lists the unusual blocks, since a branch on each would often be guessed wrong.
VECTOR_CODE struct unusual_blocks mark_roughly(const uint8_t *text, ptrdiff_t blocks, uint64_t *marks) {
  struct unusual_blocks unusual = {0, 0};
  for (ptrdiff_t index = 0; index < blocks; index++) {
    const uint8_t *block = text + block_size * index;
    vector bytes = {0};
    vector backslashes = {0};
    for (int offset = 0; offset < block_size; offset += vector_size) {
      bytes |= load(block + offset);
      backslashes |= is_backslash(load(block + offset));
    }
    marks[index] = BITS(is_stop, block);
    unusual.outside_ascii |= (uint64_t)has_top_bit(bytes) << index;
    unusual.with_backslash |= (uint64_t)has_top_bit(backslashes) << index;
  }
  return unusual;
}

VECTOR_TARGET static bool mark(const uint8_t *text, ptrdiff_t blocks, uint64_t *marks) {
  // Checking a block's UTF-8 reads the three bytes before it, which the first one lacks.
  uint8_t first[3 + block_size] = {0};
  __builtin_memcpy(first + 3, text, block_size);

  struct open_escape open = {0, 0};
  uint64_t faults = 0;
  for (ptrdiff_t start = 0; start < blocks; start += 64) {
    ptrdiff_t count = blocks - start < 64 ? blocks - start : 64;
    struct unusual_blocks unusual = mark_roughly(text + block_size * start, count, marks + start);

    for (uint64_t left = unusual.outside_ascii; left; left &= left - 1) {
      const uint8_t *block = text + block_size * (start + __builtin_ctzll(left));
      faults |= !is_well_encoded(block == text ? first + 3 : block);
      // Nothing else would look at the next block, if that is all ASCII.
      bool is_last = block == text + block_size * (blocks - 1);
      if (!is_last) faults |= is_cut_short(block + block_size) & (block[block_size] < 0x80);
    }

    uint64_t left = unusual.with_backslash | (open.escaped || open.digits);
    while (left) {
      int index = __builtin_ctzll(left);
      marks[start + index] &= ~escaped_bytes(text + block_size * (start + index), &open, &faults);
      left &= left - 1;
      left |= (uint64_t)(open.escaped || open.digits) << index << 1;
    }
  }
  return !faults;
}

bool wherefore_mark_string_ends(const uint8_t *text, ptrdiff_t blocks, uint64_t *marks) {
  return has_vectors() && mark(text, blocks, marks);
}

#else

bool wherefore_mark_string_ends(const uint8_t *text, ptrdiff_t blocks, uint64_t *marks) {
  (void)text, (void)blocks, (void)marks;
  return false;
}

#endif
