# For .github/workflows/ in yunikorn-core. Each night starts from all that the nights before it learned.
name: yunicheck nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # A cache entry never changes, so each run saves a new one, and the next restores the newest.
      - id: corpus
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      # Put in where you keep yunicheck, and pin a commit.
      - uses: OWNER/yunicheck@main
        with:
          verb: fuzz
          arguments: --corpus ${{ runner.temp }}/corpus --max-time 10800
      # A night that found something has learned the most.
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}
