# Verifies traces on four machines and reports once. Save it as .github/workflows/traces.yml.
# The runners need retick on the PATH. Change the build command and the module to your game's.
name: traces
on: [push, pull_request]

jobs:
  verify:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - run: make
      # The last job annotates the whole run, so the shards need not.
      - run: >
          GITHUB_ACTIONS=false retick verify traces/ --game build/pong.so
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --db shard-${{ matrix.shard }}.db
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.db
          overwrite: true

  report:
    needs: verify
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: retick merge shard-*.db -o all.db --junit results.xml --verdict
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: |
            all.db
            results.xml
          overwrite: true
