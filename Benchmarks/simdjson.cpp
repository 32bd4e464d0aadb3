// Counts the rows that pass one of the benchmark's queries, each written by hand for simdjson's On-Demand parser.
// That parser checks the UTF-8 and the strings, but not the values that it skips.
//
//     simdjson NAME ROWS.jsonl

#include <fcntl.h>
#include <simdjson.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

using Row = simdjson::ondemand::document_reference;
using Text = std::string_view;

static bool q1(Row row) {
  Text name;
  int64_t score;
  bool cheats;
  return !row["playerName"].get(name) && name.substr(0, 2) == "Se" && !row["score"].get(score) && score > 1000 &&
         !row["cheatMode"].get(cheats) && !cheats;
}

static bool q2(Row row) {
  int64_t wins, level;
  bool hasFewWins = !row["wins"].get(wins) && wins < 5;
  if (!hasFewWins && (row["level"].get(level) || (level != 3 && level != 5 && level != 8))) return false;
  simdjson::ondemand::array skills;
  if (row["skills"].get(skills)) return false;
  for (auto element : skills) {
    Text skill;
    if (!element.get(skill) && skill == "flying") return true;
  }
  return false;
}

static bool q3(Row row) {
  Text bio;
  if (row["bio"].get(bio)) return false;
  for (size_t start = 0; start + 6 <= bio.size(); start++) {
    if ((bio[start] | 0x20) == 'd' && strncasecmp(bio.data() + start, "dragon", 6) == 0) return true;
  }
  return false;
}

static bool q4(Row row) {
  simdjson::ondemand::object location;
  double latitude, longitude;
  if (row["location"].get(location) || location["latitude"].get(latitude) || location["longitude"].get(longitude)) return false;
  const double radians = M_PI / 180, reach = std::sin(500.0 / 12742);
  double north = std::sin((latitude - 37.77) * radians / 2), east = std::sin((longitude + 122.42) * radians / 2);
  return north * north + std::cos(latitude * radians) * std::cos(37.77 * radians) * east * east <= reach * reach;
}

static bool e1(Row row) {
  Text login;
  return !row["actor"]["login"].get(login) && login == "user-4242";
}

static bool e2(Row row) {
  Text type;
  int64_t additions;
  return !row["type"].get(type) && type == "PullRequestEvent" && !row["payload"]["pull_request"]["additions"].get(additions) &&
         additions > 500;
}

static bool e3(Row row) {
  Text body;
  if (row["payload"]["comment"]["body"].get(body)) return false;
  for (size_t mark = body.find('#'); mark != Text::npos; mark = body.find('#', mark + 1)) {
    Text digits = body.substr(mark + 1, 5);
    if (digits.size() == 5 && digits.find_first_not_of("0123456789") == Text::npos) return true;
  }
  return false;
}

static bool few(Row row) {
  Text level;
  int64_t ms;
  return !row["level"].get(level) && level == "error" && !row["ms"].get(ms) && ms > 900;
}

static bool most(Row row) {
  int64_t ms;
  return !row["ms"].get(ms) && ms > 100;
}

// The file is read in pieces that fit the cache, which is faster than loading or mapping all of it.
template <bool passes(Row)> static long count(int file) {
  const size_t piece = 256 << 10;
  std::vector<char> buffer(piece + simdjson::SIMDJSON_PADDING);
  simdjson::ondemand::parser parser;
  long matches = 0;
  size_t filled = 0;
  for (ssize_t added; (added = read(file, buffer.data() + filled, piece - filled)) > 0;) {
    filled += added;
    size_t whole = Text(buffer.data(), filled).rfind('\n') + 1;
    simdjson::ondemand::document_stream rows = parser.iterate_many(buffer.data(), whole, piece);
    for (auto row : rows) matches += passes(row.value());
    filled -= whole;
    memmove(buffer.data(), buffer.data() + whole, filled);
  }
  return matches;
}

int main(int argc, char **argv) {
  const std::map<Text, long (*)(int)> queries = {
      {"Q1", count<q1>}, {"Q2", count<q2>}, {"Q3", count<q3>},  {"Q4", count<q4>},   {"E1", count<e1>},
      {"E2", count<e2>}, {"E3", count<e3>}, {"S1", count<few>}, {"S2", count<most>},
  };
  int file = argc == 3 && queries.count(argv[1]) ? open(argv[2], O_RDONLY) : -1;
  if (file < 0) return 2;
  printf("%ld\n", queries.at(argv[1])(file));
}
