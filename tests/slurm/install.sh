#!/bin/sh
# Installs Debian's Slurm, unless it is there.
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/packages.sh
. scripts/packages.sh

PATH=$PATH:/usr/sbin
for program in munged slurmctld slurmd sbatch; do
    has_program $program || install_packages munge slurmctld slurmd slurm-client
done
