#include "gate/kafka/setup.h"

#include <stdlib.h>

#include "base/base.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum {
    LONGEST_TOPIC = 249,
    VALUE_SIZE = 32,
    CAUSE_SIZE = 512,
};

typedef struct preset {
    kafka_side side;
    const char *name;
    const char *value;
} preset;

/* The user may change these. */
static const preset defaults[] = {
    {CONSUMER | PRODUCER, "client.id", "proflint"},
    {CONSUMER | PRODUCER, "log.connection.close", "false"},
    {CONSUMER, "auto.offset.reset", "earliest"},
    {CONSUMER, "auto.commit.interval.ms", "1000"},
    {CONSUMER, "fetch.wait.max.ms", "100"},
    {CONSUMER, "fetch.queue.backoff.ms", "10"},
    /* A larger record could never be fetched, and would hold up its partition. */
    {CONSUMER, "receive.message.max.bytes", "2147483647"},
    {PRODUCER, "enable.idempotence", "true"},
    {PRODUCER, "message.max.bytes", "1000000000"},
    {PRODUCER, "message.timeout.ms", "0"},
    {PRODUCER, "linger.ms", "1"},
};

/* But not these, on which delivery and the log rest. */
static const preset musts[] = {
    {CONSUMER | PRODUCER, "log.queue", "true"},
    {CONSUMER, "enable.auto.commit", "true"},
    {CONSUMER, "enable.auto.offset.store", "false"},
    {PRODUCER, "delivery.report.only.error", "false"},
};

option_id option_of_topic(topic_role role)
{
    return role == TOPIC_FROM ? FROM_TOPIC : role == TOPIC_TO ? TO_TOPIC : DEAD_LETTER;
}

static bool read_topic(kafka_setup *setup, const settings *list, topic_role role)
{
    const char *flag = row_of(option_of_topic(role))->name;
    const char *name = setting_text(list, option_of_topic(role));
    if (!name)
        return !complain("--kafka needs --%s TOPIC", flag);
    size_t length = strspn(name, LOWER_CASE UPPER_CASE DIGITS "._-");
    if (length == 0 || name[length] || length > LONGEST_TOPIC)
        return !complain("--%s: a topic's name is 1 to %d letters, digits, dots, hyphens and "
                         "underscores, not \"%s\"",
                         flag, LONGEST_TOPIC, name);
    for (topic_role other = 0; other < role; other++)
        if (strcmp(setup->topics[other], name) == 0)
            return !complain("--%s and --%s must be different topics",
                             row_of(option_of_topic(other))->name, flag);
    setup->topics[role] = copy_text(name);
    return true;
}

/* The log and /readyz name the flags' values, so no property may say otherwise. */
static bool agrees_with_flags(const kafka_setup *setup, const property *each)
{
    bool is_group = strcmp(each->name, "group.id") == 0;
    bool is_brokers = strcmp(each->name, "bootstrap.servers") == 0 ||
                      strcmp(each->name, "metadata.broker.list") == 0;
    if (!(is_group || is_brokers) ||
        strcmp(each->value, is_group ? setup->group : setup->brokers) == 0)
        return true;
    return !complain("%s: %s differs from --%s; give it there", each->origin, each->name,
                     is_group ? "group" : "kafka");
}

static bool read_properties(kafka_setup *setup, const settings *list)
{
    const char *path = setting_text(list, KAFKA_CONFIG);
    bool is_sound = !path || add_properties_of_file(&setup->properties, path);
    for (layer from = FROM_FILE; from <= FROM_FLAG; from++) {
        for (size_t i = 0; is_sound && i < list->count; i++) {
            const setting *item = &list->items[i];
            if (item->id == KAFKA_OPTION && item->layer == from)
                is_sound = add_property(&setup->properties, item->text,
                                        from == FROM_FLAG ? "--kafka-option"
                                                          : "the configuration's kafka_options");
        }
    }
    for (size_t i = 0; is_sound && i < setup->properties.count; i++)
        is_sound = agrees_with_flags(setup, &setup->properties.items[i]);
    return is_sound;
}

kafka_setup *read_kafka_setup(const settings *list)
{
    const char *group = setting_text(list, GROUP);
    kafka_setup *setup = require(calloc(1, sizeof *setup));
    setup->brokers = copy_text(setting_text(list, KAFKA));
    setup->group = copy_text(group ? group : "proflint");
    bool is_sound = true;
    if (!*setup->brokers || !*setup->group)
        is_sound = !complain("--%s must not be empty", *setup->brokers ? "group" : "kafka");
    for (topic_role role = 0; is_sound && role < TOPIC_ROLE_COUNT; role++)
        is_sound = read_topic(setup, list, role);
    if (is_sound && read_properties(setup, list))
        return setup;
    free_kafka_setup(setup);
    return NULL;
}

void free_kafka_setup(kafka_setup *setup)
{
    if (!setup)
        return;
    free(setup->brokers);
    for (size_t i = 0; i < TOPIC_ROLE_COUNT; i++)
        free(setup->topics[i]);
    free(setup->group);
    free_properties(&setup->properties);
    free(setup);
}

/* ---- Configuring ---- */

static void set(rd_kafka_conf_t *conf, const char *name, const char *value)
{
    char cause[CAUSE_SIZE];
    rd_kafka_conf_set(conf, name, value, cause, sizeof cause);
}

static void set_number(rd_kafka_conf_t *conf, const char *name, size_t number)
{
    char text[VALUE_SIZE];
    snprintf(text, sizeof text, "%zu", number);
    set(conf, name, text);
}

static void set_all(rd_kafka_conf_t *conf, kafka_side side, const preset *presets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (presets[i].side & side)
            set(conf, presets[i].name, presets[i].value);
}

static bool has_value(const rd_kafka_conf_t *conf, const char *name, const char *wanted)
{
    char value[VALUE_SIZE] = "";
    size_t size = sizeof value;
    return rd_kafka_conf_get(conf, name, value, &size) == RD_KAFKA_CONF_OK &&
           strcmp(value, wanted) == 0;
}

static bool keeps_promises(const rd_kafka_conf_t *conf, kafka_side side, const property *latest)
{
    for (size_t i = 0; i < COUNT_OF(musts); i++)
        if ((musts[i].side & side) && !has_value(conf, musts[i].name, musts[i].value))
            return false;
    return side == CONSUMER || (!has_value(conf, "request.required.acks", "0") &&
                                strcmp(latest->name, "transactional.id") != 0);
}

/* librdkafka's own complaints quote the value, or what it took for a name, which in a broken file
 * may be a piece of a secret. */
static bool apply(rd_kafka_conf_t *conf, kafka_side side, const property *each)
{
    const char *name = each->name;
    char cause[CAUSE_SIZE];
    rd_kafka_conf_res_t result = rd_kafka_conf_set(conf, name, each->value, cause, sizeof cause);
    if (result == RD_KAFKA_CONF_OK)
        return keeps_promises(conf, side, each) ||
               !complain("%s: the gate could lose records with this %s", each->origin, name);
    if (result == RD_KAFKA_CONF_INVALID && strstr(cause, "not supported in this build"))
        complain("%s: this librdkafka was built without %s", each->origin, name);
    else if (result == RD_KAFKA_CONF_INVALID)
        complain("%s: librdkafka does not take this value for %s", each->origin, name);
    else if (strchr(name, '.') && !name[strspn(name, LOWER_CASE DIGITS "._")])
        complain("%s: librdkafka %s has no property %s", each->origin, rd_kafka_version_str(),
                 name);
    else
        complain("%s: librdkafka has no property of that name", each->origin);
    return false;
}

static bool apply_all(rd_kafka_conf_t *conf, kafka_side side, const properties *list)
{
    bool names_idempotence = false;
    for (size_t i = 0; i < list->count; i++) {
        const property *each = &list->items[i];
        if (!(each->sides & side))
            continue;
        if (!apply(conf, side, each))
            return false;
        names_idempotence |= strcmp(each->name, "enable.idempotence") == 0;
    }
    if (side == PRODUCER && !names_idempotence && !has_value(conf, "request.required.acks", "-1"))
        set(conf, "enable.idempotence", "false");
    return true;
}

rd_kafka_conf_t *configure_client(const kafka_setup *setup, kafka_side side, size_t read_ahead)
{
    const size_t most_kbytes = 2097151;
    rd_kafka_conf_t *conf = require(rd_kafka_conf_new());
    set(conf, "bootstrap.servers", setup->brokers);
    set_all(conf, side, defaults, COUNT_OF(defaults));
    set_all(conf, side, musts, COUNT_OF(musts));
    if (side == CONSUMER) {
        set(conf, "group.id", setup->group);
        set_number(conf, "queued.max.messages.kbytes", PL_MIN(read_ahead / 1024 + 1, most_kbytes));
    } else {
        set_number(conf, "batch.size", BATCH_SIZE);
    }
    if (apply_all(conf, side, &setup->properties))
        return conf;
    rd_kafka_conf_destroy(conf);
    return NULL;
}
