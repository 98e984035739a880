name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.12", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: npm install --global configurable-http-proxy@5  # JupyterHub's proxy.
        if: runner.os != 'Windows'
      # The runners come with Chrome, which the browser tests find by themselves.
      - run: python run.py test
      - run: python run.py lint
        if: runner.os == 'Linux' && matrix.python == '3.11'
