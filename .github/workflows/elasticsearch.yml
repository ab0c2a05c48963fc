name: Elasticsearch

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  integration:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        version: ["8.19.0", "9.2.0"]
    env:
      ELASTICSEARCH_VERSION: ${{ matrix.version }}
      ENRICHER_TEST_OPENSEARCH_URL: http://127.0.0.1:9201
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: docker compose --profile elasticsearch up -d --wait elasticsearch
      # One file at a time, since some tests change the cluster's settings. The demo starts an OpenSearch of its own.
      - run: uv run pytest -n 0 tests/integration -k "not demo"
