#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "base/text.h"

#define OWN_GROUPS "/proc/self/cgroup"
#define OWN_MOUNTS "/proc/self/mountinfo"

enum { LINE_SIZE = 4096 };

/* Finds the first line of the file that starts with `key`, and returns number `word` after it,
 * counted from 0. Infinity if there is none, or it is negative: "max" and -1 both mean no limit. */
static double number_in(const char *folder, const char *name, const char *key, int word)
{
    char line[LINE_SIZE + NAME_MAX];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return INFINITY;
    const char *text = NULL;
    while (!text && fgets(line, sizeof line, file))
        text = strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
    fclose(file);
    double number = -1;
    for (; text && word >= 0; word--)
        text = gg_scan_number(gg_skip_blanks(text), &number);
    return text && number >= 0 ? number : INFINITY;
}

static double memory_limit_in(const char *folder)
{
    return fmin(number_in(folder, "memory.max", "", 0),
                number_in(folder, "memory.limit_in_bytes", "", 0));
}

static double processor_limit_in(const char *folder)
{
    double quota = number_in(folder, "cpu.max", "", 0);
    if (isfinite(quota))
        return quota / number_in(folder, "cpu.max", "", 1);
    quota = number_in(folder, "cpu.cfs_quota_us", "", 0);
    return isfinite(quota) ? quota / number_in(folder, "cpu.cfs_period_us", "", 0) : INFINITY;
}

/* The tightest limit in the folder of `group` and those above it, up to the mount point. The mount
 * is that of `controller` in cgroups version 1, or with NULL the single one of version 2. In a
 * container it shows only the groups under its `root`, so that part of the path is left out. */
static double limit_along(const char *mounts, const char *controller, const char *group,
                          double (*limit_in)(const char *folder))
{
    FILE *file = fopen(mounts, "re");
    double limit = INFINITY;
    char line[LINE_SIZE], root[1024], point[1024], type[16], flags[256];
    while (file && fgets(line, sizeof line, file)) {
        const char *dash = strstr(line, " - cgroup");
        if (!dash || sscanf(line, "%*s %*s %*s %1023s %1023s", root, point) != 2 ||
            sscanf(dash, " - %15s %*s %255s", type, flags) != 2 ||
            !(controller ? gg_text_lists(flags, controller) : strcmp(type, "cgroup2") == 0))
            continue;
        const size_t above = strcmp(root, "/") == 0 ? 0 : strlen(root);
        snprintf(line, sizeof line, "%s%.2048s", point,
                 strncmp(group, root, above) == 0 ? group + above : "");
        for (char *end = line + strlen(line); end && end >= line + strlen(point);
             end = strrchr(line, '/')) {
            *end = '\0';
            limit = fmin(limit, limit_in(line));
        }
    }
    if (file)
        fclose(file);
    return limit;
}

/* The lines of `groups` read "NUMBER:CONTROLLERS:GROUP", without controllers for version 2. */
static double tightest_limit(const char *groups, const char *mounts, const char *controller,
                             double (*limit_in)(const char *folder))
{
    FILE *file = fopen(groups, "re");
    double limit = INFINITY;
    char line[LINE_SIZE];
    while (file && fgets(line, sizeof line, file)) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || gg_text_lists(controllers, controller)))
            limit =
                fmin(limit, limit_along(mounts, *controllers ? controller : NULL, group, limit_in));
    }
    if (file)
        fclose(file);
    return limit;
}

double gg_cgroup_memory_bytes(const char *groups, const char *mounts)
{
    return tightest_limit(groups, mounts, "memory", memory_limit_in);
}

double gg_cgroup_processors(const char *groups, const char *mounts)
{
    return tightest_limit(groups, mounts, "cpu", processor_limit_in);
}

/* Infinity unless the variable starts with a count. OMP_NUM_THREADS may be a list. */
static double count_in_variable(const char *name)
{
    const char *text = getenv(name);
    double count;
    return text && gg_scan_number(gg_skip_blanks(text), &count) && count >= 1 ? count : INFINITY;
}

static int allowed_processors(void)
{
    static atomic_int quota; /* read once, since that takes longer than a small job */
    if (!quota)
        quota = (int)fmax(1, fmin(ceil(gg_cgroup_processors(OWN_GROUPS, OWN_MOUNTS)), INT_MAX));
    cpu_set_t mask[8]; /* for 8,192 processors, the most that Linux is built for */
    const int count = sched_getaffinity(0, sizeof mask, mask) == 0
                          ? CPU_COUNT_S(sizeof mask, mask)
                          : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return count < quota ? count : quota;
}

int gg_machine_threads(void)
{
    double threads = count_in_variable("OMP_NUM_THREADS");
    if (isinf(threads))
        threads = allowed_processors();
    return (int)fmin(fmin(threads, count_in_variable("SLURM_CPUS_PER_TASK")), GG_MAX_THREADS);
}

double gg_machine_address_space(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double taken = 1024 * number_in("/proc/self", "status", "VmSize:", 0);
    return (double)limit.rlim_cur - (isfinite(taken) ? taken : 0);
}

bool gg_machine_has_memory(double bytes)
{
    if (bytes < 16 << 20)
        return true;
    const double resident = 1024 * number_in("/proc/self", "status", "VmRSS:", 0);
    return bytes <= gg_machine_address_space() &&
           bytes <= 1024 * number_in("/proc", "meminfo", "MemAvailable:", 0) &&
           bytes + resident <= gg_cgroup_memory_bytes(OWN_GROUPS, OWN_MOUNTS);
}
