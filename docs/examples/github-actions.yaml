# Spreads a sweep over a matrix, and merges the shards. Save it in .github/workflows/, with the owner of the repository
# that you take fauxlet from in place of OWNER.
name: sweep
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/fauxlet@main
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
    steps:
      - uses: OWNER/fauxlet@main
      - uses: actions/download-artifact@v4
        with:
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
