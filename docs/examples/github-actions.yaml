# Builds fauxlet once, spreads a sweep over a matrix, and merges the shards. Save it in .github/workflows/, and set the
# variables FAUXLET_REPOSITORY (OWNER/NAME) and FAUXLET_COMMIT in your repository's settings.
name: sweep
on: [push, pull_request]

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/cache@v4
        id: cache
        with:
          path: build/packages/*.deb
          key: fauxlet-${{ vars.FAUXLET_COMMIT }}
      - uses: actions/checkout@v4
        if: ${{ steps.cache.outputs.cache-hit != 'true' }}
        with:
          repository: ${{ vars.FAUXLET_REPOSITORY }}
          ref: ${{ vars.FAUXLET_COMMIT }}
      - run: tools/package
        if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: build/packages/*.deb

  shard:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: apt-get update && apt-get install -y ./fauxlet_*.deb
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
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: apt-get update && apt-get install -y ./fauxlet_*.deb
      - run: fauxlet report shard-*.json --html report.html --junit junit.xml --coverage probes.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            report.html
            junit.xml
            probes.json
