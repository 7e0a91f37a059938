# Debian 12 with CUDA 13.0, which made the walkthroughs' reports. It builds for the host's own
# processor, since AddressSanitizer and ptrace are not to be relied on under an emulator.
FROM mcr.microsoft.com/devcontainers/base:bookworm

COPY apt-packages.txt /tmp/
# NVIDIA calls 64-bit Arm "sbsa". Its packages for Debian lack 13.0 there, and those for Ubuntu fit.
RUN curl -fsSL -o /tmp/keyring.deb \
      "https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2204/$(uname -m | sed s/aarch64/sbsa/)/cuda-keyring_1.1-1_all.deb" \
    && dpkg -i /tmp/keyring.deb \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/apt-packages.txt \
      apt-get install -y --no-install-recommends \
      cuda-minimal-build-13-0 libcublas-dev-13-0 libcurand-dev-13-0 clangd \
    && rm -rf /var/lib/apt/lists/* /tmp/keyring.deb /tmp/apt-packages.txt
ENV PATH=/usr/local/cuda-13.0/bin:$PATH
