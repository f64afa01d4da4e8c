#include "cli/trial.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "read/stored.h"

static void open_and_exit(const char *path)
{
    const rlim_t cpu_seconds = 3; /* the largest framework takes a fraction of one */
    setrlimit(RLIMIT_CPU, &(struct rlimit){cpu_seconds, cpu_seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDERR_FILENO);
    gg_stored stored;
    gg_error unused;
    gg_stored_open(path, &stored, &unused);
    gg_stored_close(&stored);
    _exit(0);
}

gg_status gg_try_stored_file(const char *path, gg_error *err)
{
    pid_t child = fork();
    if (child < 0)
        return gg_failed(err, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        open_and_exit(path);
    int ending = 0;
    waitpid(child, &ending, 0);
    if (ending != 0)
        return gg_bad_input(err, "%s: the file is damaged; make it again with `gridgen run`", path);
    return GG_OK;
}
