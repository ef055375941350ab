#include "gate/check/work.h"

#include <malloc.h>
#include <poll.h>
#include <stdlib.h>

#include "cli/console.h"
#include "cli/files.h"
#include "gate/clock.h"

enum {
    USUAL_LETTER = 128 << 10,
    /* A check that passes either may have taken much memory. */
    HEAVY_SIZE = 1 << 20,
    HEAVY_MILLISECONDS = 10,
    /* That is given back so much later, so that a run of heavy uploads can reuse it. */
    SHEDDING_DELAY = 1000,
};

typedef struct desk {
    int socket;
    parcel in;
    parcel out;
    gate_policy *rules;
    char *folder; /* of the quarantine */
    quarantine_setup quarantine;
    judge *judge;
    uint64_t shed_at; /* or 0 */
} desk;

letter write_briefing(parcel *out, const gate_policy *rules, const quarantine_setup *quarantine)
{
    begin_letter(out, (cover){.kind = LETTER_POLICY});
    pack_text(out, quarantine->folder);
    pack_number(out, quarantine->max_size);
    pack_gate_policy(rules, out);
    return seal_letter(out, (pl_str){0});
}

/* If the gate is gone, the next read shows that. */
static void send_letter(const desk *self, letter rest)
{
    while (!is_sent(&rest) && send_some(self->socket, &rest) == 0)
        continue;
}

static void send_cover(desk *self, letter_kind kind, uint32_t number)
{
    begin_letter(&self->out, (cover){.kind = (uint16_t)kind, .number = number});
    send_letter(self, seal_letter(&self->out, (pl_str){0}));
}

/* Only one letter is on its way at a time, so a read cannot take too much. */
static bool receive_at_least(desk *self, size_t size)
{
    parcel *in = &self->in;
    while (in->size < size) {
        uint8_t *room = make_parcel_room(in, PL_MAX(size, (size_t)USUAL_LETTER) - in->size);
        ssize_t count = read_some(self->socket, room, in->capacity - in->size);
        if (count <= 0)
            return false;
        in->size += (size_t)count;
    }
    return true;
}

static bool receive_letter(desk *self, cover *front)
{
    self->in.size = 0;
    if (!receive_at_least(self, sizeof *front))
        return false;
    memcpy(front, self->in.data, sizeof *front);
    return receive_at_least(self, sizeof *front + (size_t)front->size);
}

static void drop_policy(desk *self)
{
    free_judge(self->judge);
    free_gate_policy(self->rules);
    free(self->folder);
    self->judge = NULL;
}

static bool adopt_policy(desk *self, pl_str enclosed)
{
    drop_policy(self);
    unpacker in = {.rest = enclosed};
    self->folder = copy_text(unpack_text(&in));
    self->quarantine.folder = *self->folder ? self->folder : NULL;
    self->quarantine.max_size = unpack_number(&in, UINT64_MAX);
    self->rules = unpack_gate_policy(&in);
    if (!self->rules)
        return false;
    self->judge = new_judge(self->rules, &self->quarantine);
    send_cover(self, LETTER_READY, 0);
    return true;
}

static bool check(desk *self, pl_str enclosed)
{
    assignment task;
    if (!self->judge || !read_assignment(enclosed, &task))
        return false;
    restrict_to_observing(self->rules, !task.is_awaited);
    const decision *made = decide(self->judge, &task.upload, task.tenant, task.arrival);
    if (!made) {
        send_cover(self, LETTER_LAPSE, why_undecided(self->judge));
        return true;
    }
    send_letter(self, write_decision(&self->out, made));
    if (made->is_quarantined)
        send_cover(self, LETTER_KEPT, (uint32_t)keep_evidence(self->judge));
    return true;
}

static void drop_parcels(desk *self)
{
    free(self->in.data);
    free(self->out.data);
    self->in = self->out = (parcel){0};
}

static void shed_memory(desk *self)
{
    drop_parcels(self);
    free_judge(self->judge);
    forget_treatments(self->rules);
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
    self->judge = new_judge(self->rules, &self->quarantine);
    self->shed_at = 0;
}

/* It waits for that time only while no letter does. */
static void shed_memory_if_due(desk *self, uint64_t began)
{
    uint64_t now = steady_milliseconds();
    if (!self->shed_at && (self->in.size > HEAVY_SIZE || now - began > HEAVY_MILLISECONDS))
        self->shed_at = now + SHEDDING_DELAY;
    struct pollfd next = {.fd = self->socket, .events = POLLIN};
    if (has_many_treatments(self->rules) ||
        (self->shed_at &&
         (now >= self->shed_at || poll(&next, 1, (int)(self->shed_at - now)) == 0)))
        shed_memory(self);
}

bool work_for_gate(int socket)
{
    desk self = {.socket = socket};
    bool is_sound = true;
    for (cover front; is_sound && receive_letter(&self, &front);) {
        uint64_t began = steady_milliseconds();
        pl_str enclosed = {self.in.data + sizeof front, (size_t)front.size};
        is_sound = front.kind == LETTER_POLICY
                       ? adopt_policy(&self, enclosed)
                       : front.kind == LETTER_UPLOAD && check(&self, enclosed);
        if (is_sound)
            shed_memory_if_due(&self, began);
    }
    drop_policy(&self);
    drop_parcels(&self);
    return is_sound;
}
