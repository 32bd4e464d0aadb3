#!/bin/sh
# Runs a command with MongoDB's programs in MONGODB_BIN, and in WHEREFORE_TEST_PYTHON a Python that has pymongo.
# If there is no MongoDB, it is installed under .build from conda-forge. The command starts its own servers, on loopback.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
installed=$root/.build/mongodb

if [ -z "${MONGODB_BIN:-}" ] && command -v mongod >/dev/null && command -v mongos >/dev/null; then
  MONGODB_BIN=$(dirname "$(command -v mongod)")
elif [ -z "${MONGODB_BIN:-}" ]; then
  if [ ! -x "$installed/bin/mongos" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "MongoDB 7 or later is needed. Install micromamba, which then gets it, or name its directory in MONGODB_BIN." >&2
      exit 2
    fi
    echo "Installing MongoDB in .build/mongodb, which takes 400 MB."
    # That channel's builds of version 8 are for debugging, and several times slower.
    micromamba create --quiet --yes --prefix "$installed" --channel conda-forge mongodb=7.0.34 >/dev/null
  fi
  MONGODB_BIN=$installed/bin
fi

export MONGODB_BIN
export WHEREFORE_TEST_PYTHON="$root/.build/python/bin/python"
exec "$@"
