#!/bin/sh
# hdf5-libs.sh CC [FLAGS...]: prints the flags that link HDF5, statically where that works.
# Debian's shared library brings curl and TLS along, and loading them takes longer than a small job.
folder=$(pkg-config --libs-only-L hdf5 2>/dev/null)
static="$folder -l:libhdf5_hl.a -l:libhdf5.a -lsz -lz -ldl"
probe=$(mktemp)
trap 'rm -f "$probe"' EXIT
# shellcheck disable=SC2086 # flags are meant to split into words
if echo 'int H5DSis_scale(long); int main(void) { return H5DSis_scale(0); }' |
    "$@" -pthread -x c - -o "$probe" $static -lm 2>/dev/null; then
    echo "$static"
else
    echo "$folder -lhdf5_hl -lhdf5"
fi
