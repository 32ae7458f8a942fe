# For .github/workflows/ in a repository that keeps its scenarios in scenarios/.
# Set the repository variable DUELSIM_GIT to the git URL of duelsim.
name: balance
on: pull_request

permissions:
  contents: read

jobs:
  # One build for all the jobs: shards of different sampler revisions do not merge.
  build:
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$DUELSIM_GIT" --root tool duelsim
        env:
          DUELSIM_GIT: ${{ vars.DUELSIM_GIT }}
      - uses: actions/upload-artifact@v7
        with: { name: duelsim, path: tool/bin/duelsim }

  gate:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: duelsim }
      - run: |
          chmod +x duelsim
          ./duelsim check scenarios/gate.toml --junit verdicts.xml --summary "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with: { name: verdicts, path: verdicts.xml }

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: duelsim }
      - run: |
          chmod +x duelsim
          ./duelsim run scenarios/styles.toml --duels 100M --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shards
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with: { name: duelsim }
      - uses: actions/download-artifact@v8
        with: { pattern: shard-*, path: shards }
      - run: |
          chmod +x duelsim
          ./duelsim merge shards --out report
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: report
          # The report's hidden list of its own files is what lets a later run replace them.
          include-hidden-files: true
