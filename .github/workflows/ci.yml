name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      # Without git, the checkout is an archive, and the linters find no files.
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: github.event_name != 'push' && github.event_name != 'pull_request'
        uses: mamba-org/setup-micromamba@v2
      - run: ${{ (github.event_name == 'push' || github.event_name == 'pull_request') && 'ci/test' || 'ci/full' }}
