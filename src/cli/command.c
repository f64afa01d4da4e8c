/* Not getopt_long: it takes any unique abbreviation, and each new flag would break a script. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

const gg_command *const gg_commands[] = {
    &gg_run_command,
    &gg_pores_command,
    &gg_adsorption_command,
    &gg_info_command,
    &gg_batch_command,
    &gg_merge_command,
    &gg_export_command,
    &gg_network_command,
    &gg_devices_command,
    &gg_help_command,
    NULL,
};

gridgen_status gg_command_find(const char *name, const gg_command **command, gridgen_error *err)
{
    const char *names[GG_COUNT(gg_commands)] = {0};
    for (size_t n = 0; gg_commands[n]; n++)
        names[n] = gg_commands[n]->name;
    int found = gg_text_find(name, names);
    if (found < 0)
        return gg_bad_input(err, "unknown command \"%.200s\"; did you mean `gridgen %s`?", name,
                            strchr(name, '.') ? "run FILE" : gg_text_nearest(name, names));
    *command = gg_commands[found];
    return GRIDGEN_OK;
}

char *gg_flag_name(const gridgen_option *option, char flag[64])
{
    snprintf(flag, 64, "%s", option->name);
    for (char *c = flag; (c = strchr(c, '_'));)
        *c = '-';
    return flag;
}

static gridgen_status refuse_flag(const gg_command *command, const char *word, const char *name,
                                  gridgen_error *err)
{
    if (gg_setting_find(name, ~0u) >= 0)
        return gg_bad_input(err, "`gridgen %s` does not take --%s; see `gridgen help %s`",
                            command->name, name, command->name);
    char spelt[GG_MOST_SETTINGS][64];
    const char *flags[GG_MOST_SETTINGS + 2] = {"help"};
    const gridgen_option *option;
    for (size_t index = 0, count = 1; (option = gg_setting_at(index)); index++)
        if (option->groups & command->groups)
            flags[count++] = gg_flag_name(option, spelt[index]);
    return gg_bad_input(err, "unknown flag %.60s; did you mean --%s? See `gridgen help %s`", word,
                        gg_text_nearest(name, flags), command->name);
}

/* `word` is "--flag", "--flag=value" or "-f". */
static gridgen_status find_flag(const gg_command *command, const char *word, int *found,
                                gridgen_error *err)
{
    const bool is_long = word[1] == '-';
    const char *start = word + (is_long ? 2 : 1);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    *found = is_long ? gg_setting_find(name, command->groups) : -1;
    const gridgen_option *option;
    for (size_t index = 0; !is_long && (option = gg_setting_at(index)); index++)
        if ((option->groups & command->groups) && gg_setting_letter(index) == word[1] && !word[2])
            *found = (int)index;
    return *found >= 0 ? GRIDGEN_OK : refuse_flag(command, word, name, err);
}

/* Takes the flag at `words[*at]`, and its value if that is the next word. */
static gridgen_status read_flag(const gg_command *command, int count, char **words, int *at,
                                gg_settings *settings, gridgen_error *err)
{
    int index;
    GG_TRY(find_flag(command, words[*at], &index, err));
    const gridgen_option *option = gg_setting_at((size_t)index);
    const char *equals = strchr(words[*at], '='), *value = equals ? equals + 1 : NULL;
    if (value && !option->argument && gg_text_find(value, GG_CHOICES("true", "false")) < 0)
        return gg_bad_input(err, "`%s` takes no value but true or false", option->name);
    if (!value && option->argument) {
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
            return gg_bad_input(err, "`%s` needs a value: %s", option->name, option->argument);
        value = words[++*at];
    }
    return gg_settings_apply_flag(settings, (size_t)index, value ? value : "true", err);
}

gridgen_status gg_command_parse(const gg_command *command, int count, char **words,
                                gg_invocation *call, gridgen_error *err)
{
    *call = (gg_invocation){.arguments = words};
    GG_TRY(gg_settings_init(&call->settings, err));
    bool takes_flags = true;
    for (int at = 0; at < count && !call->wants_help; at++) {
        char *word = words[at];
        bool is_help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        bool is_flag = command->print_own_options ? is_help : word[0] == '-' && word[1] != '\0';
        if (!takes_flags || !is_flag)
            call->arguments[call->argument_count++] = word;
        else if (strcmp(word, "--") == 0)
            takes_flags = false;
        else if (is_help)
            call->wants_help = true;
        else
            GG_TRY(read_flag(command, count, words, &at, &call->settings, err));
    }
    if (call->wants_help)
        return GRIDGEN_OK;
    if (call->argument_count > command->most_arguments)
        return gg_bad_input(err, "\"%.200s\" is one argument too many; usage: gridgen %s %s",
                            call->arguments[command->most_arguments], command->name,
                            command->usage);
    if (call->argument_count < command->least_arguments)
        return gg_bad_input(err, "an argument is missing; usage: gridgen %s %s", command->name,
                            command->usage);
    return GRIDGEN_OK;
}
