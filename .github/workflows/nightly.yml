# The logic is in scripts/nightly; see docs/nightly.md.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  FOLDCHECK: bin/foldcheck
  NIGHTLY_SHARDS: 2
  NIGHTLY_TIME: 30m
  NIGHTLY_FUZZ_SECONDS: 600

# Only `plan` reads the date: the other jobs may run after midnight, or be run again on another day.
jobs:
  plan:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    outputs:
      seed: ${{ steps.plan.outputs.seed }}
      shards: ${{ steps.plan.outputs.shards }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-packages build && cargo install --locked --path harness --root .
      # An artifact loses its permissions.
      - run: tar -cf foldcheck.tar bin/foldcheck
      - uses: actions/upload-artifact@v4
        with: { name: foldcheck, path: foldcheck.tar, overwrite: true }
      - id: plan
        run: scripts/nightly plan >> "$GITHUB_OUTPUT"

  shard:
    needs: plan
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.shards) }}
    env:
      NIGHTLY_SEED: ${{ needs.plan.outputs.seed }}
      NAME: ${{ matrix.name }}
      INDEX: ${{ matrix.index }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: foldcheck }
      - run: tar -xf foldcheck.tar && for what in llvm-22 all-llvm gcc; do scripts/install-packages "$what"; done
      - uses: actions/cache@v4
        with:
          path: results/nightly.corpus
          key: grown/${{ matrix.name }}/${{ matrix.index }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: grown/${{ matrix.name }}/${{ matrix.index }}/
      - run: scripts/nightly shard "$NAME" "$INDEX"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.name }}-${{ matrix.index }}
          path: results/nightly
          overwrite: true

  fuzz:
    needs: plan
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 120
    env:
      NIGHTLY_SEED: ${{ needs.plan.outputs.seed }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: foldcheck }
      - uses: actions/cache@v4
        with:
          path: fuzz/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: tar -xf foldcheck.tar && scripts/nightly fuzz
      - uses: actions/upload-artifact@v4
        with: { name: results-of-fuzzing, path: results/nightly, overwrite: true }

  merge:
    needs: [plan, shard, fuzz]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    env:
      NIGHTLY_SEED: ${{ needs.plan.outputs.seed }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: foldcheck }
      - uses: actions/download-artifact@v4
        with: { pattern: "results-*", path: results/nightly, merge-multiple: true }
      - run: tar -xf foldcheck.tar && for what in llvm-22 all-llvm gcc; do scripts/install-packages "$what"; done
      - run: scripts/nightly merge
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: { name: report, path: results/nightly, overwrite: true }
