#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/machine.h"
#include "base/path.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/report.h"
#include "cli/signals.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_INPUT, EXIT_PARTLY_FAILED };

/* A file that we open must not take the number of a closed standard stream, and with it our
 * messages. So /dev/null takes it, opened in the wrong direction so that every use still fails. */
static void hold_closed_streams(void)
{
    for (int descriptor = 0; descriptor < 3; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == 0 ? O_WRONLY : O_RDONLY);
}

/* glibc reserves 64 MiB of addresses for each thread's heap, and `ulimit -v` counts them all. */
static void fit_heaps_to_address_space(void)
{
    const double space = gg_machine_address_space(), space_for_each = 1 << 30;
    if (isfinite(space))
        mallopt(M_ARENA_MAX, (int)fmin(1 + space / space_for_each, GG_MAX_THREADS));
}

static gridgen_status dispatch(int count, char **words, gg_invocation *call, gridgen_error *err)
{
    if (count == 0)
        return gg_bad_input(err, "a command is missing, as in `gridgen run config.json`; "
                                 "`gridgen help` lists them");
    if (strcmp(words[0], "--version") == 0) {
        puts(GG_GENERATOR);
        return GRIDGEN_OK;
    }
    const gg_command *command = &gg_help_command;
    if (strcmp(words[0], "--help") != 0 && strcmp(words[0], "-h") != 0)
        GG_TRY(gg_command_find(words[0], &command, err));

    GG_TRY(gg_command_parse(command, count - 1, words + 1, call, err));
    if (call->wants_help) {
        gg_print_help(command);
        return GRIDGEN_OK;
    }
    if (command->check_first)
        GG_TRY(command->check_first(call, err));
    GG_TRY(gg_watch_signals(err));
    return command->run(call, err);
}

int main(int argc, char **argv)
{
    hold_closed_streams();
    fit_heaps_to_address_space();
    gridgen_error err;
    gg_invocation call = {0};
    /* Through a link called `network`, the program's name is the command. */
    int first = argc > 0 && strcmp(gg_path_name(argv[0]), gg_network_command.name) != 0;
    if (argc > 0)
        argv[0] = (char *)gg_path_name(argv[0]);
    gridgen_status status = dispatch(argc - first, argv + first, &call, &err);
    gg_settings_free(&call.settings);
    if ((fflush(stdout) != 0 || ferror(stdout)) && (status == GRIDGEN_OK || call.has_partly_failed))
        status = gg_system_error(&err, "cannot write to standard output: %s", strerror(errno));
    if (status == GRIDGEN_OK)
        return EXIT_DONE;
    gg_print_message("error", NULL, err.message);
    if (!gg_is_bad_input(status))
        return EXIT_FAILED;
    return call.has_partly_failed ? EXIT_PARTLY_FAILED : EXIT_BAD_INPUT;
}
