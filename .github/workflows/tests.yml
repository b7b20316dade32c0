name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # New releases of dependencies and of Neo4j arrive without a commit.

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # This installs and tests as the README tells a user to.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: pip install ".[dev]"
      - name: Use the installed command outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          authclust demo
          authclust erase
          authclust clusters --corpus demo
          authclust server stop
      - run: pytest

  checks:
    strategy:
      fail-fast: false
      matrix:
        job: [main, lowest, newest]
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - if: matrix.job != 'newest'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.job == 'newest'
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends maven
      - run: .ci/run ${{ matrix.job }}
        env:
          AUTHCLUST_TEST_DATA: none # The labelled corpora may not be passed on.

  docker:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - name: Start the service beside Neo4j, and ask it for its corpora
        run: |
          NEO4J_PASSWORD=$(openssl rand -hex 16)
          AUTHCLUST_TOKEN=$(openssl rand -hex 16)
          export NEO4J_PASSWORD AUTHCLUST_TOKEN
          docker compose up --build --detach --wait
          docker compose exec -T serve authclust demo
          curl --fail --header "Authorization: Bearer $AUTHCLUST_TOKEN" \
            http://127.0.0.1:8474/api/v1/corpora
