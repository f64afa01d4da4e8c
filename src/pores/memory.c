#include "pores/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const double MIB = 1 << 20;

/* Tiles, links and arcs all grow with the atoms. Real frameworks take between these, per atom. */
static const double FEWEST_BYTES = 2048, MOST_BYTES = 8192;

/* The number after `key` at the start of a line of a small system file, or infinity. */
static double number_in(const char *path, const char *key)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    char line[256], *end;
    double found = INFINITY;
    while (isinf(found) && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) {
            double number = strtod(line + strlen(key), &end);
            found = end > line + strlen(key) ? number : INFINITY;
        }
    fclose(file);
    return found;
}

/* The tightest limit of this process's control group and those above it, as Slurm sets them. */
static double group_limit(void)
{
    char line[1024], path[sizeof line + 64];
    double limit = number_in("/sys/fs/cgroup/memory.max", "");
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limit;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, "0::", 3) != 0)
            continue;
        for (char *end = strchr(line, '\n'); end; end = strrchr(line, '/')) {
            *end = '\0';
            snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", line + 3);
            limit = fmin(limit, number_in(path, ""));
        }
    }
    fclose(file);
    return limit;
}

bool gg_pores_memory_allows(double bytes)
{
    if (bytes < 16 * MIB)
        return true;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && bytes > (double)limit.rlim_cur)
        return false;
    double resident = 1024 * number_in("/proc/self/status", "VmRSS:");
    return bytes <= 1024 * number_in("/proc/meminfo", "MemAvailable:") &&
           bytes + resident <= group_limit();
}

gg_status gg_pores_check_memory(size_t atom_count, gg_error *err)
{
    if (!gg_pores_memory_allows(FEWEST_BYTES * (double)atom_count))
        return gg_pores_out_of_memory(atom_count, 0, err);
    return GG_OK;
}

void gg_pores_memory_message(size_t atom_count, size_t held, gg_error *err)
{
    double needed = fmax(MOST_BYTES * (double)atom_count, 3 * (double)held);
    gg_error_set(err,
                 "pore analysis of %zu atoms needs about %.0f MiB of memory, which is more than "
                 "there is; ask for more, or give a smaller cell of the crystal",
                 atom_count, ceil(needed / MIB));
}
