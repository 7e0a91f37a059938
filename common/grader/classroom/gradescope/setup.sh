#!/usr/bin/env bash
# Gradescope runs this once, as root and with the network, when it builds the autograder's image.
set -euo pipefail
umask 022

# Students' code is compiled and linked with these two, so they live outside /autograder.
harness=/opt/kernel-clinic
wheels=/opt/kernel-clinic-cuda

# Ubuntu 22.04's own CUDA is too old, so nvcc comes from NVIDIA's Python packages.
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends python3-pip
/usr/bin/python3 -m pip install --no-cache-dir --upgrade --target "$wheels" \
  'cuda-toolkit[nvcc,cudart,cccl]==13.0.*'
toolkit=$wheels/nvidia/cu13
ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so" # CMake looks for this name.

rm -rf "$harness"
cp -R --no-preserve=mode /autograder/source/course "$harness"
chmod go= "$harness"/{lessons,starters} # A later starter may hold an earlier lesson's fix.

# The launcher installs the rest and builds. The image's builder may have more cores than memory.
PATH=$toolkit/bin:$PATH CMAKE_BUILD_PARALLEL_LEVEL=2 \
  bash "$harness/clinic" autograder /autograder --trial
