#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void gg_error_set(gg_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void gg_error_prefix(gg_error *err, const char *format, ...)
{
    char context[sizeof err->message / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);

    gg_error cause = *err;
    gg_error_set(err, "%s: %s", context, cause.message);
}

void gg_warn(gg_warnings *warnings, const char *format, ...)
{
    if (warnings->count == GG_COUNT(warnings->text))
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(warnings->text[warnings->count++], sizeof warnings->text[0], format, args);
    va_end(args);
}
