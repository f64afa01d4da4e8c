#include "batch/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "batch/names.h"
#include "store/disk.h"

static gridgen_status cannot_write(const gg_journal *journal, gridgen_error *err)
{
    return gg_cannot_write(journal->path, errno, err);
}

gridgen_status gg_journal_open(gg_journal *journal, const char *folder, gg_shard shard,
                               gridgen_error *err)
{
    journal->path = gg_text_format("%s/" GG_STATE_FOLDER "/%d-of-%d" GG_JOURNAL_EXTENSION, folder,
                                   shard.index, shard.count);
    if (!journal->path)
        return gg_out_of_memory(err);
    journal->stream = fopen(journal->path, "ae");
    /* The last run may have been cut off within a line. */
    if (!journal->stream || (ftello(journal->stream) > 0 && putc('\n', journal->stream) == EOF))
        return cannot_write(journal, err);
    return GRIDGEN_OK;
}

gridgen_status gg_journal_append_line(gg_journal *journal, const char *line, gridgen_error *err)
{
    /* After a failed write nothing more is added, since it would join the unfinished line. */
    FILE *stream = journal->stream;
    flockfile(stream);
    errno = journal->cause;
    bool is_written = !ferror(stream) && fprintf(stream, "%s\n", line) >= 0 && fflush(stream) == 0;
    if (!is_written)
        journal->cause = errno;
    gridgen_status status = is_written ? GRIDGEN_OK : cannot_write(journal, err);
    funlockfile(stream);
    return status;
}

gridgen_status gg_journal_append(gg_journal *journal, const gg_record *record, gridgen_error *err)
{
    char *line = gg_record_format(record);
    gridgen_status status =
        line ? gg_journal_append_line(journal, line, err) : gg_out_of_memory(err);
    free(line);
    return status;
}

gridgen_status gg_journal_sync(gg_journal *journal, gridgen_error *err)
{
    return fdatasync(fileno(journal->stream)) == 0 ? GRIDGEN_OK : cannot_write(journal, err);
}

void gg_journal_close(gg_journal *journal)
{
    if (journal->stream)
        fclose(journal->stream);
    free(journal->path);
    *journal = (gg_journal){0};
}
