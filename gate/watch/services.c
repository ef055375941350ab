#include "gate/watch/services.h"

#include <stdlib.h>

#include "base/hash.h"
#include "cli/console.h"
#include "gate/log/text.h"

enum {
    QUIET_MILLISECONDS = 15 * 60 * 1000,
};

static uint64_t hash_name(const char *name)
{
    return pl_hash_bytes(pl_hash_seed(), pl_str_of(name));
}

void start_services(service_table *table)
{
    table->services[0] = (service){.name = OTHER_SERVICES, .hash = hash_name(OTHER_SERVICES)};
    table->count = 1;
}

/* Whether an earlier upload had that name too, as far as is remembered. */
static bool has_visited(service_table *table, uint64_t hash, uint64_t serial)
{
    visitor *known = &table->visitors[hash % REMEMBERED_NAMES];
    visitor arrived = {(uint32_t)(hash >> 32), (uint32_t)serial};
    if (known->hash == arrived.hash)
        return known->serial != arrived.serial;
    *known = arrived;
    return false;
}

static service *least_missed(service_table *table, uint64_t now)
{
    service *chosen = NULL;
    for (size_t i = 1; i < table->count; i++) {
        service *each = &table->services[i];
        bool may_go = !each->has_returned || now - each->last_seen >= QUIET_MILLISECONDS;
        if (may_go && (!chosen || each->last_seen < chosen->last_seen))
            chosen = each;
    }
    return chosen;
}

static service *place_of(service_table *table, const char *name, uint64_t serial, uint64_t now)
{
    service wanted = {.first_serial = serial};
    fit_text(wanted.name, sizeof wanted.name, *name ? name : UNNAMED_SERVICE);
    wanted.hash = hash_name(wanted.name);
    for (service *each = table->services; each < table->services + table->count; each++)
        if (each->hash == wanted.hash && strcmp(each->name, wanted.name) == 0)
            return each;

    service *place = NULL;
    if (table->count < PL_COUNT_OF(table->services)) {
        place = &table->services[table->count++];
    } else if (has_visited(table, wanted.hash, serial)) {
        place = least_missed(table, now);
        wanted.has_returned = true;
    }
    if (!place)
        return &table->services[0];
    free(place->faults);
    *place = wanted;
    return place;
}

static service_fault *fault_of(service *sender, const char *rule, size_t most)
{
    for (size_t i = 0; i < sender->fault_count; i++)
        if (strcmp(sender->faults[i].rule, rule) == 0)
            return &sender->faults[i];
    if (sender->fault_count >= most)
        return NULL;
    sender->faults = make_room(sender->faults, sender->fault_count, sizeof *sender->faults);
    service_fault *added = &sender->faults[sender->fault_count++];
    *added = (service_fault){0};
    memcpy(added->rule, rule, strlen(rule) + 1);
    return added;
}

service_fault *count_fault(service_table *table, const remark *found, fate what, uint64_t serial,
                           uint64_t now)
{
    service *sender = place_of(table, found->service, serial, now);
    sender->has_returned |= sender->first_serial != serial;
    sender->last_seen = now;

    char rule[RULE_NAME_SIZE];
    fit_text(rule, sizeof rule, found->rule);
    service_fault *fault = fault_of(sender, rule, MAX_SERVICE_RULES);
    if (!fault)
        fault = fault_of(&table->services[0], rule, SIZE_MAX); /* the catalogue bounds these */
    fault->count++;
    fault->severity = found->severity;
    fault->fate = what;
    fault->last_seen = now;
    fit_text(fault->example, sizeof fault->example, found->message);
    return fault;
}

void free_services(service_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->services[i].faults);
}
