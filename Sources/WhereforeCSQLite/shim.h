#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Swift cannot import SQLITE_TRANSIENT.
static inline int wherefore_bind_text(sqlite3_stmt *statement, int index, const unsigned char *text, size_t length) {
  return sqlite3_bind_text64(statement, index, length ? (const char *)text : "", length, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static inline void wherefore_result_text(sqlite3_context *context, const unsigned char *text, size_t length) {
  sqlite3_result_text64(context, length ? (const char *)text : "", length, SQLITE_TRANSIENT, SQLITE_UTF8);
}

// Reads the start of the database file through SQLite's own handle. Closing a second handle would release the locks
// that this process holds on the file, and running a statement could recover a journal and so change it.
static inline int wherefore_read_header(sqlite3 *database, void *header, int length, sqlite3_int64 *size) {
  sqlite3_file *file = 0;
  int status = sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  if (status != SQLITE_OK || !file || !file->pMethods) return SQLITE_CANTOPEN;
  // SQLite's own measure takes a file of one byte for an empty one.
  struct stat facts;
  if (stat(sqlite3_db_filename(database, "main"), &facts) != 0) return SQLITE_CANTOPEN;
  *size = facts.st_size;
  return *size < length ? SQLITE_OK : file->pMethods->xRead(file, header, length, 0);
}

// Swift cannot call a variadic function.
static inline void wherefore_checkpoint_on_close(sqlite3 *database, int enabled) {
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !enabled, (int *)0);
}

// A number that changes when a file does, and is 0 for one that is missing or empty.
static inline sqlite3_uint64 wherefore_file_stamp(const char *path) {
  struct stat facts;
  if (stat(path, &facts) != 0 || facts.st_size == 0) return 0;
#ifdef __APPLE__
  struct timespec changed = facts.st_mtimespec;
#else
  struct timespec changed = facts.st_mtim;
#endif
  return ((sqlite3_uint64)changed.tv_sec * 1000000000 + changed.tv_nsec) * 31 + facts.st_size;
}

// Whether the last failure came from a lack of room. SQLite says so itself only for some writes.
static inline int wherefore_lacks_room(sqlite3 *database) {
  int status = sqlite3_extended_errcode(database), reason = sqlite3_system_errno(database);
  if (status == SQLITE_FULL || status == SQLITE_IOERR_SHMSIZE) return 1;
  return (status & 0xFF) == SQLITE_IOERR && (reason == ENOSPC || reason == EDQUOT || reason == EFBIG);
}

// A null pointer would bind NULL, and not an empty blob.
static inline int wherefore_bind_blob(sqlite3_stmt *statement, int index, const unsigned char *bytes, size_t count) {
  return sqlite3_bind_blob64(statement, index, count ? bytes : (const unsigned char *)"", count, SQLITE_TRANSIENT);
}

static inline int wherefore_is_sqlite_file(const char *path) {
  struct stat facts;
  char start[16] = {0};
  FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
  if (!file) return 0;
  size_t length = fread(start, 1, sizeof start, file);
  fclose(file);
  return length == sizeof start && memcmp(start, "SQLite format 3", sizeof start) == 0;
}
