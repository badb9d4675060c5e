# Spreads a sweep over a matrix, and merges the shards. Save it in .github/workflows/.
name: sweep
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    container: registry.example.com/fauxlet # any image with fauxlet on its PATH
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      # The report job annotates each failure, once.
      - run: fauxlet run scenarios --chaos --seeds 1000 --no-github --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: registry.example.com/fauxlet
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: fauxlet report shard-*.json --html report.html --junit junit.xml --coverage probes.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            report.html
            junit.xml
            probes.json
