name: release
on:
  push:
    tags: ["v*"]

jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # A program runs wherever the C library is as new as where it was built.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: tools/package
      - run: build/tuned/fauxlet run scenarios
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            build/packages/*.deb
            build/packages/*.tar.gz

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.deb *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md." -- *
        env:
          GH_TOKEN: ${{ github.token }}
