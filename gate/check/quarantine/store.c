#include "gate/check/quarantine/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/hash.h"
#include "cli/console.h"
#include "cli/files.h"
#include "gate/check/quarantine/index.h"

enum {
    MOST_KEPT = 20000, /* which bounds the index, and a scan */
};

/* The room that is being made in a quarantine. */
typedef struct clearance {
    quarantine_index *index;
    uint64_t room;      /* for uploads, in all */
    uint64_t taken;     /* of that, with the upload that is to come */
    bool has_lost_some; /* somebody else has removed files */
} clearance;

/* A small upload counts for more than its size, so that one measure bounds their number too. */
static uint64_t weight_of(const clearance *self, const kept_upload *kept)
{
    return PL_MAX(kept->size + sizeof *kept, self->room / MOST_KEPT);
}

static uint64_t weigh(const clearance *self, const uint64_t *sender)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < self->index->count; i++)
        if (!sender || self->index->kept[i].sender == *sender)
            weight += weight_of(self, &self->index->kept[i]);
    return weight;
}

/* The sender that has more than half of the weight, if any has: Boyer and Moore's vote. */
static uint64_t find_heaviest(const clearance *self)
{
    uint64_t leader = 0;
    uint64_t lead = 0;
    for (size_t i = 0; i < self->index->count; i++) {
        const kept_upload *kept = &self->index->kept[i];
        uint64_t weight = weight_of(self, kept);
        if (kept->sender == leader) {
            lead += weight;
        } else if (weight <= lead) {
            lead -= weight;
        } else {
            leader = kept->sender;
            lead = weight - lead;
        }
    }
    return leader;
}

/* Returns whether the request was still there. */
static bool remove_files(int folder, int64_t time)
{
    bool was_there = unlinkat(folder, name_of_kept(time, REQUEST_SUFFIX).text, 0) == 0;
    unlinkat(folder, name_of_kept(time, REPORT_SUFFIX).text, 0);
    return was_there;
}

/* Removes the oldest uploads, of one sender or of all, while there is no room and they weigh more
 * than `allowed`. The newest stays, unless it is over the size by itself. */
static void evict(clearance *self, const uint64_t *sender, uint64_t allowed)
{
    quarantine_index *index = self->index;
    uint64_t held = weigh(self, sender);
    size_t staying = 0;
    for (size_t i = 0; i < index->count; i++) {
        kept_upload kept = index->kept[i];
        bool is_spared = sender && (kept.sender != *sender || i + 1 == index->count);
        if (is_spared || self->taken <= self->room || held <= allowed) {
            index->kept[staying++] = kept;
            continue;
        }
        self->has_lost_some |= !remove_files(index->folder, kept.time);
        held -= weight_of(self, &kept);
        self->taken -= weight_of(self, &kept);
    }
    index->count = staying;
}

/* Returns whether the index had uploads that the folder has not. */
static bool fit(quarantine_index *index, uint64_t max_size)
{
    clearance self = {index, .room = max_size - PL_MIN(max_size, INDEX_OVERHEAD)};
    self.taken = weigh(&self, NULL);
    if (self.taken <= self.room)
        return false;
    uint64_t heaviest = find_heaviest(&self);
    evict(&self, &heaviest, self.room / 2);
    evict(&self, NULL, 0);
    return self.has_lost_some;
}

static int publish(int folder, file_name name, pl_str first, pl_str second)
{
    unlinkat(folder, DRAFT_NAME, 0);
    int file = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;
    bool is_written =
        write_all(file, first.data, first.size) && write_all(file, second.data, second.size);
    int cause = is_written ? 0 : errno;
    if (close(file) != 0 && cause == 0)
        cause = errno;
    if (cause == 0 && renameat(folder, DRAFT_NAME, folder, name.text) != 0)
        cause = errno;
    if (cause != 0)
        unlinkat(folder, DRAFT_NAME, 0);
    return cause;
}

/* The index has the upload before the folder does, so a crash can only make it count too much. The
 * report comes first, so whoever sees a request finds its report. */
static int add(quarantine_index *index, uint64_t max_size, kept_upload fresh, const evidence *item)
{
    if (index->count > 0)
        fresh.time = PL_MAX(fresh.time, index->kept[index->count - 1].time + 1);
    index->kept[index->count++] = fresh;
    bool is_stale = fit(index, max_size);

    int cause = save_index(index);
    if (cause == 0)
        cause = publish(index->folder, name_of_kept(fresh.time, REPORT_SUFFIX), item->report,
                        (pl_str){0});
    if (cause == 0)
        cause = publish(index->folder, name_of_kept(fresh.time, REQUEST_SUFFIX), item->head,
                        item->body);
    if (cause != 0) {
        remove_files(index->folder, fresh.time);
        index->count--;
    }
    if (is_stale)
        rescan_folder(index);
    if (is_stale || cause != 0)
        save_index(index);
    return cause;
}

int store_evidence(const quarantine_setup *quarantine, const evidence *item)
{
    kept_upload fresh = {
        .time = PL_MAX(item->arrival, 0),
        .size = item->head.size + item->body.size + item->report.size,
        .sender = pl_hash_bytes(1, pl_str_of(item->service)),
    };
    if (fresh.size + sizeof fresh + INDEX_OVERHEAD > quarantine->max_size)
        return EFBIG;
    quarantine_index index;
    int cause = open_index(&index, quarantine->folder);
    if (cause == 0)
        cause = add(&index, quarantine->max_size, fresh, item);
    close_index(&index);
    return cause;
}

bool prepare_quarantine(const quarantine_setup *quarantine)
{
    if (!quarantine->folder)
        return true;
    quarantine_index index;
    int cause = open_index(&index, quarantine->folder);
    if (cause == 0 && faccessat(index.folder, ".", W_OK, AT_EACCESS) != 0)
        cause = errno;
    if (cause == 0)
        cause = rescan_folder(&index);
    if (cause == 0) {
        fit(&index, quarantine->max_size);
        cause = save_index(&index);
    }
    close_index(&index);

    /* These pass, and must not keep a gate from starting meanwhile. */
    if (cause == 0 || cause == ENOSPC || cause == EDQUOT || cause == EWOULDBLOCK)
        return true;
    complain("cannot keep a quarantine in %s: %s", quarantine->folder, strerror(cause));
    return false;
}
