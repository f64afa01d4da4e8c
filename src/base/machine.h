/* The processors and memory that this process may use, which in a container or a cluster's job are
 * less than the machine has. */
#ifndef GG_BASE_MACHINE_H
#define GG_BASE_MACHINE_H

#include <stdbool.h>

/* OMP_NUM_THREADS if it is set; else the affinity mask's processors, within the control group's
 * quota. Never more than Slurm has granted. */
int gg_machine_threads(void);

/* Whether the process can take `bytes` more and stay alive: Linux would sooner kill it than fail
 * an allocation. Under 16 MiB, the answer is always yes. */
bool gg_machine_has_memory(double bytes);

/* Bytes of address space that `ulimit -v` still allows, or infinity. */
double gg_machine_address_space(void);

/* The tightest limits of a process's control groups, of version 1 or 2, and of those above them.
 * Infinity where there is none. `groups` and `mounts` are /proc/self/cgroup and
 * /proc/self/mountinfo, or files like them. */
double gg_cgroup_memory_bytes(const char *groups, const char *mounts);
double gg_cgroup_processors(const char *groups, const char *mounts);

#endif
