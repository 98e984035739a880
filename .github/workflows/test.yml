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
        python: ["3.11", "3.15"]
        include:
          - { os: macos-15-intel, python: "3.12" }
          - { os: windows-11-arm, python: "3.14" }
          - { os: ubuntu-24.04-arm, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: npm install --global configurable-http-proxy@5  # JupyterHub's proxy.
        if: runner.os == 'Linux'
      # The runners come with Chrome, which the browser tests find by themselves.
      - run: python run.py test
      - run: python run.py lint
        if: runner.os == 'Linux' && matrix.python == '3.11'

  lowest:  # The oldest versions that pyproject.toml allows.
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: npm install --global configurable-http-proxy@5
      - run: python -m pip install -r requirements/installer.txt
      - run: uv pip install --system --resolution lowest-direct --all-extras -r pyproject.toml -e .
      - run: python -m pytest -n auto --dist loadscope
