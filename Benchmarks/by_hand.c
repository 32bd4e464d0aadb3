// What a programmer would write with SQLite alone, under the store's own guarantees: valid JSON, one row for each id,
// and one durable transaction. It gets the page cache that the store's import has.
//
//     by_hand import DATABASE FILE.jsonl
//     by_hand print DATABASE

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sqlite3 *database;

static void require(int holds) {
  if (holds) return;
  fprintf(stderr, "by_hand: %s\n", sqlite3_errmsg(database));
  exit(1);
}

static void execute(const char *sql) { require(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK); }

static sqlite3_stmt *prepare(const char *sql) {
  sqlite3_stmt *statement;
  require(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
  return statement;
}

static void import(FILE *file) {
  execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -49152; BEGIN;"
          "CREATE TABLE objects (id INTEGER PRIMARY KEY, objectId TEXT NOT NULL UNIQUE, doc TEXT NOT NULL)");
  sqlite3_stmt *insert =
      prepare("INSERT INTO objects (objectId, doc) VALUES (?1 ->> 'objectId', ?1) ON CONFLICT DO UPDATE SET doc = ?1");
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, file)) > 1;) {
    sqlite3_bind_text(insert, 1, line, (int)length - 1, SQLITE_STATIC);
    require(sqlite3_step(insert) == SQLITE_DONE);
    sqlite3_reset(insert);
  }
  sqlite3_finalize(insert);
  free(line);
  execute("COMMIT");
}

static void print(void) {
  sqlite3_stmt *select = prepare("SELECT doc FROM objects");
  while (sqlite3_step(select) == SQLITE_ROW) puts((const char *)sqlite3_column_text(select, 0));
  require(sqlite3_finalize(select) == SQLITE_OK);
}

int main(int count, char **arguments) {
  int imports = count == 4 && strcmp(arguments[1], "import") == 0;
  FILE *file = imports ? fopen(arguments[3], "r") : NULL;
  if (imports ? !file : count != 3) return 2;
  require(sqlite3_open_v2(arguments[2], &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK);
  if (imports) import(file);
  else print();
  return sqlite3_close(database);
}
