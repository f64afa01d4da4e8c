#!/bin/sh
# Prints the path of the CUDA compiler to build with, or nothing if there is none.
for candidate in nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" "$PWD/.toolchain/cuda/bin/nvcc"; do
    command -v "$candidate" && break
done
exit 0
