// Compares each vector operation with a loop over bytes, on seeded random text. `make test-vectors` runs it for this
// processor, for Arm64 under an emulator, and as plain C.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vectors.h"

enum { capacity = 320, rounds = 200000 };

static uint64_t seed = 1;

static unsigned below(unsigned bound) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (seed >> 33) % bound;
}

static void require(bool holds, const char *what, const uint8_t *text, int count) {
  if (holds) return;
  printf("%s is wrong on", what);
  for (int index = 0; index < count; index++) printf(" %02X", text[index]);
  printf("\n");
  exit(1);
}

/// The length of the character that starts here, by its value, or 0 if it is malformed.
static int character_length(const uint8_t *text) {
  if (text[0] < 0x80) return 1;
  int length = text[0] >= 0xF8 || text[0] < 0xC0 ? 0 : text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
  uint32_t scalar = text[0] & (0x7F >> length);
  for (int index = 1; index < length; index++) {
    if ((text[index] & 0xC0) != 0x80) return 0;
    scalar = scalar << 6 | (text[index] & 0x3F);
  }
  const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return scalar >= least[length] && scalar <= 0x10FFFF && (scalar < 0xD800 || scalar > 0xDFFF) ? length : 0;
}

static int escape_length(const char *text) {
  if (text[1] == 'u') return strspn(text + 2, "0123456789abcdefABCDEF") >= 4 ? 6 : 0;
  return text[1] && strchr("\"\\/bfnrt", text[1]) ? 2 : 0;
}

static bool mark_slowly(const uint8_t *text, int count, uint64_t *marks) {
  for (int index = 0, length; index < count; index += length) {
    if (text[index] == '"' || text[index] < ' ') marks[index / 64] |= (uint64_t)1 << index % 64;
    length = text[index] == '\\' ? escape_length((const char *)text + index) : character_length(text + index);
    if (!length) return false;
  }
  return true;
}

static int well_formed, malformed;

static void check_marks(const uint8_t *text, int count) {
  int blocks = count / 64 + 1;
  uint64_t marks[capacity / 64], expected[capacity / 64] = {0};
  bool is_valid = mark_slowly(text, 64 * blocks, expected);
  require(wherefore_mark_string_ends(text, blocks, marks) == is_valid, "The verdict", text, count);
  require(!is_valid || memcmp(marks, expected, 8 * blocks) == 0, "A mark", text, count);
  *(is_valid ? &well_formed : &malformed) += 1;
}

/// Every pair of bytes, with each ending that could complete it, across the end of a block.
static void check_all_pairs(void) {
  for (int pair = 0; pair < 1 << 16; pair++) {
    for (int more = 0; more < 3; more++) {
      uint8_t text[capacity] = {0};
      int start = 61 + below(3);
      memset(text, 'a', start);
      text[start] = pair >> 8;
      text[start + 1] = pair;
      memset(text + start + 2, 0x80 + below(64), more);
      check_marks(text, start + 2 + more);
    }
  }
}

static void check_searches(const uint8_t *text, int count) {
  const uint8_t *either = text;
  while (*either != '\\' && *either != 0) either++;
  require(wherefore_find_either(text, '\\', 0) == either, "find_either", text, count);

  int distance = below(8), places = below(count + 1), offset = 0;
  uint8_t first = text[below(count + 1)], second = text[below(count + 1)];
  while (offset < places && (text[offset] != first || text[offset + distance] != second)) offset++;
  require(wherefore_find_pair(text, places, first, second, distance) == offset, "find_pair", text, count);
}

static void check_screen(uint8_t *text, int count) {
  text[count] = '"';
  int distance = below(16), offset = 0;
  uint8_t first = text[below(count + 1)] ^ below(2) * 0x20, second = text[below(count + 1)];
  while (text[offset] != '"' && text[offset] != '\\' && text[offset] < 0x80 &&
         ((text[offset] ^ first) & ~0x20 || (text[offset + distance] ^ second) & ~0x20)) {
    offset++;
  }
  require(wherefore_surely_lacks(text, first, second, distance) == (text[offset] == '"'), "surely_lacks", text, count);
}

/// Valid pieces, and in half of the texts one byte that is changed.
static int fill(uint8_t *text) {
  const char *pieces[] = {"a", "plain text of some length", "\"", "\n", "\\\"", "\\\\", "\\\\\\\\\\\\", "\\/", "\\b\\f",
                          "\\n\\r\\t", "\\u09aF", "\\uAf00", "u", "é", "я", "\xE0\xA0\x80", "\xED\x9F\xBF", "東",
                          "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF"};
  int count = 0, kinds = 2 + below(sizeof pieces / sizeof *pieces - 1);
  for (int goal = below(220); count < goal;) count += sprintf((char *)text + count, "%s", pieces[below(kinds)]);
  if (count && below(2)) text[below(count)] = below(2) ? below(256) : '\\';
  return count;
}

int main(void) {
  uint64_t mark;
  bool has_vectors = wherefore_mark_string_ends((uint8_t[64]){0}, 1, &mark);
#if WHEREFORE_NEON
  require(has_vectors, "The choice of NEON", NULL, 0);
#endif
  if (has_vectors) check_all_pairs();
  for (int round = 0; round < rounds; round++) {
    uint8_t text[capacity] = {0};
    int count = fill(text);
    check_searches(text, count);
    if (has_vectors) check_marks(text, count);
    check_screen(text, count);
  }
  printf("%d texts were searched; %d well-formed and %d malformed ones were marked.\n", rounds, well_formed, malformed);
}
