# Everything that ./clinic needs, from conda-forge and without root. ./clinic installs it in
# .clinic/env when the system lacks something that it cannot get from apt.
name: kernel-clinic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version >=12.4,<14
  - cuda-nvcc
  - cuda-cudart-static
  - libcublas-dev
  - gcc 13.*
  - gxx 13.*
  - binutils
  - cmake >=3.22
  - ninja
  - diffutils
  - benchmark
  - bubblewrap
  - cli11
  - doctest
  - fmt
  - libarchive
  - nlohmann_json
  - yaml-cpp
