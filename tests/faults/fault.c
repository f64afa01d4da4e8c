#include "fault.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_long calls;

static bool fails(const char *kind, const char *function, int cause)
{
    const char *wanted_kind = getenv("FAULT_KIND"), *number = getenv("FAULT_NUMBER");
    if (!wanted_kind || !number || strcmp(kind, wanted_kind) != 0)
        return false;
    long wanted = strtol(number, NULL, 10), call = ++calls;
    bool lasts = getenv("FAULT_LASTS") && !strstr(function, "rename");
    bool is_due = wanted > 0 && (call == wanted || (call > wanted && lasts));
    if (is_due || wanted == 0)
        fprintf(stderr, "fault: %s\n", function);
    if (is_due)
        errno = cause;
    return is_due;
}

bool allocation_fails(const char *function)
{
    return fails("allocation", function, ENOMEM);
}

bool write_fails(const char *function)
{
    return fails("write", function, ENOSPC);
}

bool read_fails(const char *function)
{
    return fails("read", function, EIO);
}
