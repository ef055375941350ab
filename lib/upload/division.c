#include "lib/upload/division.h"

#include <stdlib.h>

#include "lib/upload/upload.h"

static proflint_status run_step(pl_division *division, void (*step)(void *), void *context)
{
    pl_workspace *space = &division->space;
    pl_outcome outcome = pl_pool_try(&space->pool, step, context);
    pl_forget_document(&space->reader);
    pl_arena_clear(&space->product);
    return outcome == PL_COMPLETED ? PROFLINT_OK : PROFLINT_NO_MEMORY;
}

void pl_forget_division(pl_division *division)
{
    if (!division)
        return;
    pl_workspace_reset(&division->space, (pl_limits){0});
    division->owners = NULL;
}

void pl_free_division(pl_division *division)
{
    if (division)
        pl_workspace_release(&division->space);
    free(division);
}

/* ---- Dividing ---- */

typedef struct parting {
    proflint_upload *upload;
    size_t item;
    const bool *moves;
    size_t count;

    /* Results. */
    bool *goes; /* for each profile of the request; NULL if it cannot be divided so */
    pl_str rest;
    pl_str moved;
} parting;

static bool open_division(pl_division *division, const proflint_upload *upload)
{
    pl_workspace *space = &division->space;
    if (!pl_open_bundle(&division->bundle, space, upload->request.items.items->upload.profile,
                        upload->layout))
        return false;
    division->owners = PL_NEW(&space->result, size_t, division->bundle.outline.profile_count);
    return true;
}

static void part(void *context)
{
    parting *p = context;
    pl_division *division = p->upload->division;
    if (!division->owners && !open_division(division, p->upload))
        return;
    pl_workspace *space = &division->space;
    size_t total = division->bundle.outline.profile_count;
    bool *stays = PL_NEW(&space->result, bool, total);
    bool *goes = PL_NEW(&space->result, bool, total);
    size_t seen = 0;
    for (size_t i = 0; i < total; i++)
        if (division->owners[i] == p->item && seen++ < p->count)
            (p->moves[seen - 1] ? goes : stays)[i] = true;
    if (seen != p->count)
        return;
    p->rest = pl_select_profiles(&division->bundle, space, stays);
    p->moved = pl_select_profiles(&division->bundle, space, goes);
    p->goes = goes;
}

/* The upload changes only once nothing can fail. */
static void add_item(void *context)
{
    const parting *p = context;
    pl_request *request = &p->upload->request;
    pl_division *division = p->upload->division;
    const char *own_service = pl_service_of_export(request, p->rest);
    const char *new_service = pl_service_of_export(request, p->moved);
    pl_item *added = pl_add_item(request);
    pl_item *own = &request->items.items[p->item];

    own->layout = division->bundle.layout;
    own->room = request->limits.size;
    *added = *own;
    own->service = own_service;
    own->upload.profile = p->rest;
    added->service = new_service;
    added->upload.profile = p->moved;
    for (size_t i = 0; i < division->bundle.outline.profile_count; i++)
        if (p->goes[i])
            division->owners[i] = request->items.count - 1;
}

proflint_status proflint_upload_divide(proflint_upload *upload, size_t item, const bool *moves,
                                       size_t count)
{
    if (item >= proflint_upload_item_count(upload) ||
        upload->request.routing.route != PROFLINT_ROUTE_OTLP ||
        upload->request.items.items[item].is_changed || !moves || !memchr(moves, true, count) ||
        !memchr(moves, false, count))
        return PROFLINT_BAD_ARGUMENT;
    if (!upload->division) {
        upload->division = calloc(1, sizeof *upload->division);
        if (!upload->division)
            return PROFLINT_NO_MEMORY;
        pl_workspace_init(&upload->division->space);
    }
    if (!upload->division->owners)
        pl_workspace_reset(&upload->division->space, upload->request.limits);

    parting p = {upload, item, moves, .count = count};
    proflint_status status = run_step(upload->division, part, &p);
    if (status != PROFLINT_OK || !p.goes)
        return status == PROFLINT_OK ? PROFLINT_BAD_ARGUMENT : status;
    return pl_pool_try(&upload->pool, add_item, &p) == PL_COMPLETED ? PROFLINT_OK
                                                                    : PROFLINT_NO_MEMORY;
}

/* ---- Putting together ---- */

typedef struct reunion {
    pl_division *division;
    const pl_request *request;
    pl_item *whole;
} reunion;

/* Those that are as they came are taken from the original together, and the repaired ones are added
 * to that. */
static void join_items(void *context)
{
    const reunion *r = context;
    pl_workspace *space = &r->division->space;
    const pl_bundle *bundle = &r->division->bundle;
    const pl_item *items = r->request->items.items;
    size_t total = bundle->outline.profile_count;
    bool *is_as_sent = PL_NEW(&space->result, bool, total);
    for (size_t i = 0; i < total; i++) {
        const pl_item *owner = &items[r->division->owners[i]];
        is_as_sent[i] = !owner->is_left_out && !owner->is_changed;
    }
    r->whole->is_changed = memchr(is_as_sent, false, total) != NULL;
    if (!r->whole->is_changed)
        return;

    pl_str *parts = PL_NEW(&space->result, pl_str, r->request->items.count + 1);
    const pl_layout **layouts =
        PL_NEW(&space->result, const pl_layout *, r->request->items.count + 1);
    size_t count = 0;
    if (memchr(is_as_sent, true, total)) {
        parts[count] = pl_select_profiles(bundle, space, is_as_sent);
        layouts[count++] = bundle->layout;
    }
    for (const pl_item *item = items; item < items + r->request->items.count; item++) {
        if (item->is_changed && !item->is_left_out) {
            parts[count] = item->upload.profile;
            layouts[count++] = item->layout;
        }
    }
    r->whole->is_left_out = count == 0;
    r->whole->upload.profile =
        count > 1 ? pl_join_requests(bundle, space, parts, layouts, count) : parts[0];
}

proflint_status pl_reunite(pl_division *division, pl_request *request, pl_item *whole)
{
    *whole = (pl_item){0};
    proflint_status status = run_step(division, join_items, &(reunion){division, request, whole});
    request->items.items = whole;
    request->items.count = 1;
    bool is_missing = whole->is_changed && !whole->is_left_out && !whole->upload.profile.data;
    return status == PROFLINT_OK && is_missing ? PROFLINT_BAD_ARGUMENT : status;
}
