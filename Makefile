# Each target installs what it needs; see scripts/install-packages.

RELEASE := $(or $(CARGO_TARGET_DIR),target)/release/foldcheck
# Another binary may be named instead, and then none is built.
export FOLDCHECK ?= $(abspath $(RELEASE))
BINARY := $(if $(filter $(abspath $(RELEASE)),$(FOLDCHECK)),release)

HALF ?= held-out
TRIAGE_BENCHMARK := cargo run --quiet --release --locked --package foldcheck --example triage_benchmark --

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?=
export NIGHTLY_FUZZ_SECONDS ?= 60

.PHONY: run release test test-llvm test-slurm test-install lint bench bench-triage real-code planted-faults code-shapes mnemonics growth fuzz nightly build-packages test-packages

run: $(BINARY)
	"$$FOLDCHECK" run --time 10s

release: build-packages
	cargo build --release --locked --package foldcheck

test: test-packages
	cargo test --workspace --locked

# The slow tests too, and those against every release of LLVM that they know.
test-llvm: test-packages
	scripts/install-packages all-llvm
	cargo test --workspace --locked -- --include-ignored

test-slurm: $(BINARY)
	scripts/install-packages slurm
	scripts/slurm/test

test-install: build-packages
	scripts/test-install

lint:
	@scripts/install-packages lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	shellcheck .ci/run harness/tests/stand-in.sh $$(find scripts -type f ! -name '*.txt')
	scripts/check-licences

# Prints the table of docs/performance.md. Nothing else should be running.
bench:
	scripts/install-packages bench
	cargo bench --locked --package foldcheck --features bench --bench table

# Prints the figures of docs/measurements.md for how well triage tells bugs apart.
bench-triage: $(BINARY)
	scripts/install-packages test
	scripts/install-packages all-llvm
	gzip -dc results/labelled-hits.jsonl.gz | $(TRIAGE_BENCHMARK) llvm $(HALF)
	$(TRIAGE_BENCHMARK) planted
	$(TRIAGE_BENCHMARK) opaque "$$FOLDCHECK"

# These print the figures of docs/measurements.md under the same names.
real-code: $(BINARY)
	scripts/real-code

planted-faults: $(BINARY)
	scripts/planted-faults

code-shapes: $(BINARY)
	scripts/code-shapes

mnemonics: $(BINARY)
	for cpu in neon m4 m55; do scripts/mnemonics $$cpu || exit; done

growth: $(BINARY)
	scripts/growth

fuzz: $(BINARY)
	scripts/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

nightly: $(BINARY)
	$(if $(NIGHTLY_MATRIX),,scripts/install-packages llvm-22 && scripts/install-packages gcc)
	scripts/nightly

build-packages:
	@scripts/install-packages build

test-packages:
	@scripts/install-packages test
