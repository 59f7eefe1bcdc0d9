name: course

on:
  push:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: ${{ fromJSON(github.event_name == 'schedule' && '["ubuntu-latest", "macos-latest", "windows-latest"]' || '["ubuntu-latest"]') }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the update tests read the notebooks of earlier releases
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Use the newest libraries in the weekly run
        if: github.event_name == 'schedule'
        run: echo "UV_EXCLUDE_NEWER=false" >> "$GITHUB_ENV"
      - if: runner.os == 'macOS'
        run: echo "CHROMIUM=/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" >> "$GITHUB_ENV"
      - if: runner.os == 'Windows'
        run: echo "CHROMIUM=C:/Program Files/Google/Chrome/Application/chrome.exe" >> "$GITHUB_ENV"
      - run: bash .ci/run
