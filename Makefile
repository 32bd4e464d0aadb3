SWIFT_FILES = $(shell git ls-files --cached --others --exclude-standard '*.swift')
STRICT := -Xswiftc -warnings-as-errors
# Every debug build has these flags, so that each reuses the last. They save a third of the compiler's time: each batch
# of files reads the whole module again, and the system's modules need no index. For a debugger, use `swift build`.
DEBUG := $(STRICT) -debug-info-format none $(addprefix -Xswiftc ,-index-ignore-system-modules \
	-driver-batch-count 1 -driver-batch-size-limit 1000)
NEED := Scripts/install-dependencies.sh
PRODUCT := wherefore
# On a Mac the tool has another name (see Package.swift), and the tests find libpq without pkg-config.
ifeq ($(shell uname),Darwin)
PRODUCT := WhereforeCLI
export CPATH := $(shell pg_config --includedir 2>/dev/null)
export LIBRARY_PATH := $(shell pg_config --libdir 2>/dev/null)
endif
TOOL := .build/release/$(PRODUCT)
PYTHON := .build/python/bin
DEMO := score > 1000 AND cheatMode != YES AND name BEGINSWITH[c] 'se'
BENCH := .build/bench
# Queries at the size limits, and the long runs on every database and on the naive evaluator.
SLOW_TESTS := ExtremeQueryTests|StackTests|AgreementTests|theRecordedCasesGiveTheirIds|theNaiveEvaluatorGivesEveryAnswerThatItCan
PREFIX ?= /usr/local
SECONDS ?= 60
QUERIES ?= 200000

.PHONY: demo dependencies test-dependencies static-dependencies build debug lint format unicode docs dist install
.PHONY: test test-slow test-sqlite test-mongodb test-threads test-portable test-vectors test-foundation-regex
.PHONY: conformance conformance-parse examples
.PHONY: check-apple check-packages api-check fuzz fuzz-briefly fuzz-differential limits bench release-check

demo: debug
	.build/debug/$(PRODUCT) convert "$(DEMO)" --to parse
	.build/debug/$(PRODUCT) convert "$(DEMO)" --to sqlite
	.build/debug/$(PRODUCT) filter "$(DEMO)" Examples/players.jsonl

dependencies:
	@$(NEED) pkg-config libpcre2-dev libsqlite3-dev zlib1g-dev

test-dependencies: dependencies
	@$(NEED) postgresql libpq-dev python3 zsh

# With Swift's runtime linked in, the tool links libcurl and libxml2 itself, for URLSession and XMLParser.
static-dependencies: dependencies
	@$(NEED) libcurl4-openssl-dev libxml2-dev

debug: dependencies
	@echo "Building for debugging. The first time takes a minute or two."
	@swift build --quiet --product $(PRODUCT) $(DEBUG)

build: dependencies
	swift build -c release --product $(PRODUCT) $(STRICT)

.build/release/$(PRODUCT): build ;

test: test-dependencies
	@Scripts/test.sh $(DEBUG) $(if $(FILTER),--filter '$(FILTER)',--skip '$(SLOW_TESTS)')

test-slow: test-dependencies
	@Scripts/test.sh $(DEBUG) --filter '$(SLOW_TESTS)'

test-sqlite: test-dependencies
	Scripts/test-sqlite-builds.sh $(LIBRARIES)

# The tests that need MongoDB, alone and on two shards. `make test` skips them.
test-mongodb: test-dependencies $(PYTHON)/ready
	@Scripts/with-mongodb.sh Scripts/test.sh $(DEBUG) --filter '$(or $(FILTER),WhereforeMongoTests)'

test-threads: test-dependencies
	@Scripts/test.sh --scratch-path .build/threads --sanitize=thread --filter '[Tt]asks|StreamingTests|Subscription|Observ'

test-portable: test-dependencies
	@Scripts/test.sh $(DEBUG) --scratch-path .build/portable -Xswiftc -DWHEREFORE_PORTABLE -Xcc -DWHEREFORE_PORTABLE \
		--filter '^WhereforeTests\.(Answer|Conformance|Differential|Streaming|Shortcut|Value|Visibility|Model|DerivedModel|TypedGraph)'

test-vectors:
	@Scripts/test-vectors.sh

# The package as it is without PCRE2, where NSRegularExpression runs the regular expressions.
test-foundation-regex: test-dependencies
	@Scripts/test.sh $(DEBUG) --scratch-path .build/foundation-regex --disable-default-traits \
		--filter 'Regex|Pattern|ICUTests|LimitTests|TextAgreementTests|ConformanceTests'
	Tests/Conformance/run.py .build/foundation-regex/debug/$(PRODUCT) memory memory-bare text errors store

check-apple: dependencies
	Scripts/check-apple.sh

# With no TARGETS, the runner's own choice and then MongoDB, which is installed only for a run that needs it.
conformance: test-dependencies $(TOOL) $(PYTHON)/ready
	$(if $(findstring mongodb,$(TARGETS)),Scripts/with-mongodb.sh) $(PYTHON)/python Tests/Conformance/run.py $(TOOL) $(TARGETS)
	$(if $(TARGETS),,Scripts/with-mongodb.sh $(PYTHON)/python Tests/Conformance/run.py $(TOOL) mongodb)

# The runner leaves these out unless they are named.
conformance-parse:
	$(MAKE) conformance TARGETS="parse-postgres fetch fetch-postgres"

# What is too slow for every commit. `.ci/run` has the rest.
release-check: test-threads test-portable test-foundation-regex check-packages
	$(MAKE) conformance TARGETS=mongodb-sharded
	$(MAKE) test-mongodb
	$(MAKE) fuzz-differential QUERIES=10000
	$(MAKE) fuzz SECONDS=30

$(PYTHON)/ready:
	@$(NEED) python3-venv
	python3 -m venv .build/python
	$(PYTHON)/pip install --quiet ruff mypy duckdb pymongo
	touch $@

lint: $(PYTHON)/ready
	@swift format lint --strict --parallel $(SWIFT_FILES)
	$(PYTHON)/ruff check --quiet .
	MYPYPATH=Tests/Conformance $(PYTHON)/mypy --strict --follow-imports=silent Benchmarks/*.py

format:
	@swift format --in-place --parallel $(SWIFT_FILES)

unicode:
	mkdir -p .build
	swiftc -O Scripts/generate-unicode-tables.swift -o .build/generate-unicode-tables
	.build/generate-unicode-tables > Sources/WhereforeCore/Rules/Text/UnicodeTables.generated.swift

fuzz: dependencies
	Fuzz/run.sh $(SECONDS) $(TARGETS)

fuzz-briefly: dependencies
	CONFIGURATION=debug Fuzz/run.sh 3 $(TARGETS)

fuzz-differential: test-dependencies
	WHEREFORE_QUERIES=$(QUERIES) Scripts/with-postgres.sh swift test -c release -Xswiftc -enable-testing --scratch-path .build/differential --filter 'DifferentialTests|generatedQueriesGive|LeakPropertyTests|ObserverPropertyTests'

limits: build
	@$(NEED) time
	Benchmarks/limits.py $(TOOL)

BENCH_DATA := $(addprefix $(BENCH)/,$(addsuffix .jsonl,scores events small prose escaped shuffled subscriptions))
$(BENCH)/scores.jsonl: GENERATOR := gen_scores.py 1000000
$(BENCH)/events.jsonl: GENERATOR := gen_events.py 250000
$(BENCH)/small.jsonl: GENERATOR := gen_shapes.py small 2000000
$(BENCH)/prose.jsonl: GENERATOR := gen_shapes.py prose 150000
$(BENCH)/escaped.jsonl: GENERATOR := gen_shapes.py escaped 60000
$(BENCH)/shuffled.jsonl: GENERATOR := gen_shapes.py shuffled 500000
$(BENCH)/subscriptions.jsonl: GENERATOR := gen_subscriptions.py 1000000

$(BENCH_DATA):
	mkdir -p $(BENCH)
	Benchmarks/$(GENERATOR) > $@.part && mv $@.part $@

# Debian's simdjson and jq are years older, and slower.
$(BENCH)/peers:
	@command -v micromamba >/dev/null || { echo "The benchmarks need micromamba, to get simdjson and jq." >&2; exit 2; }
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge simdjson=4 jq=1.8

bench: dist $(PYTHON)/ready $(BENCH_DATA) $(BENCH)/peers
	@$(NEED) postgresql libpq-dev time g++ gobjc gnustep-make libgnustep-base-dev
	g++ -O3 -march=native -std=c++17 -DNDEBUG Benchmarks/simdjson.cpp -o $(BENCH)/simdjson -I $(BENCH)/peers/include \
		-L $(BENCH)/peers/lib -Wl,-rpath,$(abspath $(BENCH))/peers/lib -lsimdjson
	gcc -O2 -std=gnu11 $$(gnustep-config --objc-flags) Benchmarks/gnustep.m -o $(BENCH)/gnustep $$(gnustep-config --base-libs)
	gcc -O2 Benchmarks/by_hand.c -o $(BENCH)/by_hand $$(pkg-config --cflags --libs sqlite3)
	swift build -c release --package-path Benchmarks $(STRICT)
	Scripts/with-mongodb.sh $(PYTHON)/python Benchmarks/run.py $(BENCH) $(TARGETS)

examples: dependencies
	@Scripts/check-examples.sh $(DEBUG)

check-packages: dependencies
	Scripts/check-packages.sh

docs: debug
	Scripts/build-docs.sh

api-check: dependencies
	@test -n "$(BASE)" || { echo "Name the commit to compare with: make api-check BASE=COMMIT" >&2; exit 2; }
	swift package diagnose-api-breaking-changes $(BASE) --targets Wherefore WhereforeStore WhereforeClient WhereforeLint $$(sed -n "s,^@_exported import ,,p" Sources/Wherefore/Exports.swift)

dist: static-dependencies
	rm -rf .build/dist
	Scripts/package.sh .build/dist/wherefore
	cp -R README.md CHANGELOG.md docs .build/dist/wherefore
	tar -C .build/dist -czf .build/dist/wherefore-$$(uname -s | tr A-Z a-z)-$$(uname -m).tar.gz wherefore

install: static-dependencies
	Scripts/package.sh "$(DESTDIR)$(PREFIX)"
