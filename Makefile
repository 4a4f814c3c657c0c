# `make run` and `make test` install what they need; see scripts/install-packages.

FOLDCHECK := cargo run --release --locked --quiet --package foldcheck --

.PHONY: run test test-llvm lint build-packages test-packages

run: build-packages
	cargo build --release --locked --package foldcheck
	$(FOLDCHECK) run --time 10s

test: test-packages
	cargo test --workspace --locked

# The tests against LLVM, on every release that they know.
test-llvm: test-packages
	scripts/install-packages all-llvm
	cargo test --locked --package foldcheck --test llvm --test triage --test reduction -- --include-ignored

lint: build-packages
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings

build-packages:
	@scripts/install-packages build

test-packages:
	@scripts/install-packages test
