#include "batch/commits.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"

enum { GROUP_FILES = 64 };
static const double LONGEST_WAIT = 0.5; /* s; about the most work that a kill can lose */

void gg_commit_free(gg_commit *commit)
{
    if (!commit)
        return;
    gg_outputs_free(&commit->outputs);
    free(commit->start_line);
    free(commit->ok_line);
    free(commit);
}

static gridgen_status record_ok(gg_commit_queue *queue, const gg_commit *commit, gridgen_error *err)
{
    GG_TRY(gg_journal_append_line(queue->journal, commit->ok_line, err));
    queue->counts->done++;
    queue->counts->warned += commit->has_warnings;
    return GRIDGEN_OK;
}

static bool touches_files(const gg_commit *commit)
{
    return commit->outputs.count + commit->outputs.outdated_count > 0;
}

/* After a power cut, an `ok` record must not be taken to describe a file of another run. So where
 * there is an earlier record, the order on the disk is: the `start` record, the renamed files, the
 * `ok` record. A first result needs no such order, since a lost rename shows as a missing file. */
static gridgen_status commit_group(gg_commit_queue *queue, gg_commit *first, gridgen_error *err)
{
    bool replaces_any = false;
    for (gg_commit *commit = first; commit; commit = commit->next) {
        for (size_t n = 0; n < commit->outputs.count; n++)
            GG_TRY(gg_pending_sync(commit->outputs.files[n], err));
        GG_TRY(gg_journal_append_line(queue->journal, commit->start_line, err));
        replaces_any |= commit->has_earlier_record;
    }
    if (replaces_any)
        GG_TRY(gg_journal_sync(queue->journal, err));
    for (gg_commit *commit = first; commit; commit = commit->next) {
        GG_TRY(gg_outputs_commit(&commit->outputs, err));
        if (!commit->has_earlier_record)
            GG_TRY(record_ok(queue, commit, err));
    }
    if (replaces_any && !gg_disk_sync(queue->folder))
        return gg_cannot_write(queue->folder, errno, err);
    for (gg_commit *commit = first; commit; commit = commit->next)
        if (commit->has_earlier_record)
            GG_TRY(record_ok(queue, commit, err));
    return GRIDGEN_OK;
}

/* Called with the lock held, which it lets go before the slow part. */
static gridgen_status take_and_commit(gg_commit_queue *queue, gridgen_error *err)
{
    gg_commit *first = queue->first;
    queue->first = queue->last = NULL;
    queue->file_count = 0;
    queue->last_time = gg_now();
    pthread_mutex_unlock(&queue->lock);
    gridgen_status status = commit_group(queue, first, err);
    for (gg_commit *next; first; first = next) {
        next = first->next;
        gg_commit_free(first);
    }
    return status;
}

gridgen_status gg_commit_queue_add(gg_commit_queue *queue, gg_commit *commit, gridgen_error *err)
{
    gridgen_status status = touches_files(commit) ? GRIDGEN_OK : record_ok(queue, commit, err);
    for (size_t n = 0; status == GRIDGEN_OK && n < commit->outputs.count; n++)
        status = gg_pending_start_sync(commit->outputs.files[n], err);
    if (status != GRIDGEN_OK || !touches_files(commit)) {
        gg_commit_free(commit);
        return status;
    }
    pthread_mutex_lock(&queue->lock);
    *(queue->last ? &queue->last->next : &queue->first) = commit;
    queue->last = commit;
    queue->file_count += commit->outputs.count;
    if (queue->file_count >= GROUP_FILES || gg_now() - queue->last_time >= LONGEST_WAIT)
        return take_and_commit(queue, err);
    pthread_mutex_unlock(&queue->lock);
    return GRIDGEN_OK;
}

gridgen_status gg_commit_queue_flush(gg_commit_queue *queue, gridgen_error *err)
{
    pthread_mutex_lock(&queue->lock);
    return take_and_commit(queue, err);
}
