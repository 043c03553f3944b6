# For .github/workflows/ in yunikorn-core.
name: yunicheck

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          # The pull request merged into its target branch, and that merge's parents.
          fetch-depth: 2
          persist-credentials: false
      # Put in where you keep yunicheck, and pin a commit.
      - uses: OWNER/yunicheck@main
        with:
          base: HEAD^1
