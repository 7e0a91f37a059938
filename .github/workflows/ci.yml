# Runs .ci/run in the dev container's image, which fixes the versions of CUDA and of clang's tools.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image
        run: docker build --tag clinic --file .devcontainer/Dockerfile cmake
      - name: Allow the sandbox its user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # As root, so that the tests of a platform's container run too; in a copy, since git refuses
      # another user's checkout.
      - name: Run .ci/run
        run: >-
          docker run --rm --init --privileged --volume "$PWD:/checkout:ro" clinic
          sh -c 'cp -r /checkout /clinic && /clinic/.ci/run'
