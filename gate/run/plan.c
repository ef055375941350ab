#include "gate/run/plan.h"

#include <stdlib.h>

#include "cli/config.h"
#include "cli/cores.h"
#include "cli/paths.h"
#include "gate/run/self_address.h"

#define DEFAULT_LISTEN "127.0.0.1:4041"

enum {
    SECOND = 1000,
    MAX_WORKERS = 1024,
    LARGEST_COUNT = 1 << 24, /* of connections or requests */
};

plan *parse_plan(char **words)
{
    static char command_word[] = "gate";
    size_t count = 0;
    while (words[count])
        count++;
    char **whole = require(calloc(count + 3, sizeof *whole));
    whole[0] = whole[1] = command_word;
    for (size_t i = 1; i < count; i++)
        whole[i + 1] = words[i];

    plan *made = require(calloc(1, sizeof *made));
    exit_code code = parse_arguments((int)count + 1, whole, &made->parsed);
    free((void *)whole);
    if (code == EXIT_CLEAN)
        return made;
    free_plan(made);
    return NULL;
}

/* Complains of an option by the name that the user gave it. Returns false. */
static bool refuse(const settings *list, option_id id, const char *fault)
{
    const setting *given = find_setting(list, id);
    if (given && given->layer != FROM_FLAG)
        complain("the configuration's %s %s", row_of(id)->key, fault);
    else
        complain("--%s %s", row_of(id)->name, fault);
    return false;
}

static bool is_well_formed(const settings *list, option_id id, const char *fault)
{
    if (fault) {
        char *text = format_text("is wrong: %s", fault);
        refuse(list, id, text);
        free(text);
    }
    return !fault;
}

static bool reads_only_files(const settings *list)
{
    static const option_id files[] = {CONFIG, REFERENCE, BASELINE, KAFKA_CONFIG};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = setting_text(list, files[i]);
        if (path && is_standard_stream(path))
            return refuse(list, files[i], "cannot be standard input, since SIGHUP reads it again");
    }
    return true;
}

/* An option of the other kind of gate is a mistake, and must not pass in silence. */
static bool is_of_one_kind(const settings *list)
{
    bool is_kafka = setting_text(list, KAFKA) != NULL;
    for (const option *row = options; row->name; row++) {
        bool is_for_http = row->topic == OF_TLS || row->id == UPSTREAM || row->id == LISTEN_AT;
        if ((is_kafka ? is_for_http : row->topic == OF_KAFKA) && setting_text(list, row->id))
            return refuse(list, row->id, is_kafka ? "has no use with --kafka" : "needs --kafka");
    }
    return true;
}

static bool plan_admin(const settings *list, layout *places)
{
    const char *admin = setting_text(list, ADMIN);
    places->has_admin = admin != NULL;
    return !admin || is_well_formed(list, ADMIN, parse_endpoint(admin, &places->admin));
}

static bool plan_addresses(const settings *list, layout *places)
{
    const char *listen = setting_text(list, LISTEN_AT);
    const char *url = setting_text(list, UPSTREAM);
    if (!url) {
        complain("gate needs --upstream URL: the backend, such as http://localhost:4040; or else "
                 "--kafka");
        return false;
    }
    return is_well_formed(list, UPSTREAM, parse_base_url(url, &places->upstream)) &&
           is_well_formed(list, LISTEN_AT,
                          parse_endpoint(listen ? listen : DEFAULT_LISTEN, &places->listen));
}

static bool is_upstream_elsewhere(const settings *list, const layout *places)
{
    if (leads_to(&places->upstream.endpoint, &places->listen))
        return refuse(list, UPSTREAM,
                      "is the gate's own address, so uploads would go round in a circle");
    if (places->has_admin && leads_to(&places->upstream.endpoint, &places->admin))
        return refuse(list, UPSTREAM, "is the gate's own address, that of --admin");
    return true;
}

static bool are_limits_sound(const settings *list)
{
    static const option_id positive[] = {
        MAX_BODY,         MAX_BUFFERED,   MAX_CONNECTIONS, MAX_REQUESTS,
        QUARANTINE_SIZE,  IDLE_TIMEOUT,   CLIENT_TIMEOUT,  CONNECT_TIMEOUT,
        UPSTREAM_TIMEOUT, STREAM_TIMEOUT, CHECK_TIMEOUT,
    };
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        if (setting_number(list, positive[i], 1) == 0)
            return refuse(list, positive[i], "must be more than 0");
    if (setting_number(list, WORKERS, 0) > MAX_WORKERS)
        return refuse(list, WORKERS, "must be at most 1024");
    return true;
}

static gate_limits plan_limits(const settings *list, const gate_policy *rules)
{
    size_t workers = setting_number(list, WORKERS, 0);
    return (gate_limits){
        .max_body = admission_for(rules, "").max_body,
        .max_buffered = setting_number(list, MAX_BUFFERED, (size_t)256 << 20),
        .max_connections = PL_MIN(setting_number(list, MAX_CONNECTIONS, 4096), LARGEST_COUNT),
        .max_requests = PL_MIN(setting_number(list, MAX_REQUESTS, 2048), LARGEST_COUNT),
        .workers = workers > 0 ? workers : usable_cores(),
        .idle_timeout = setting_number(list, IDLE_TIMEOUT, (size_t)120 * SECOND),
        .client_timeout = setting_number(list, CLIENT_TIMEOUT, (size_t)30 * SECOND),
        .connect_timeout = setting_number(list, CONNECT_TIMEOUT, (size_t)3 * SECOND),
        .upstream_timeout = setting_number(list, UPSTREAM_TIMEOUT, (size_t)25 * SECOND),
        .stream_timeout = setting_number(list, STREAM_TIMEOUT, (size_t)600 * SECOND),
        .check_timeout = setting_number(list, CHECK_TIMEOUT, (size_t)2 * SECOND),
        .drain_timeout = setting_number(list, DRAIN_TIMEOUT, (size_t)28 * SECOND),
    };
}

static bool plan_server_tls(const settings *list, plan *made)
{
    tls_files files = {setting_text(list, TLS_CERT), setting_text(list, TLS_KEY),
                       setting_text(list, TLS_CLIENT_CA)};
    if (!files.certificate && (files.key || files.authorities))
        return refuse(list, files.key ? TLS_KEY : TLS_CLIENT_CA, "needs --tls-cert");
    made->layout.has_tls = files.certificate != NULL;
    made->server_tls = files.certificate ? new_server_tls(&files) : NULL;
    return !files.certificate || made->server_tls;
}

static bool plan_upstream_tls(const settings *list, plan *made)
{
    static const option_id for_tls[] = {UPSTREAM_CA, UPSTREAM_CERT, UPSTREAM_KEY,
                                        UPSTREAM_INSECURE};
    if (!made->layout.upstream.is_tls) {
        for (size_t i = 0; i < COUNT_OF(for_tls); i++)
            if (setting_text(list, for_tls[i]))
                return refuse(list, for_tls[i], "needs an https:// upstream");
        return true;
    }
    tls_files files = {setting_text(list, UPSTREAM_CERT), setting_text(list, UPSTREAM_KEY),
                       setting_text(list, UPSTREAM_CA)};
    bool verifies = !setting_text(list, UPSTREAM_INSECURE);
    if (files.key && !files.certificate)
        return refuse(list, UPSTREAM_KEY, "needs --upstream-cert");
    if (files.authorities && !verifies)
        return refuse(list, UPSTREAM_CA,
                      "has no use with --upstream-insecure, which verifies nothing");
    made->upstream_tls = new_client_tls(&files, verifies);
    return made->upstream_tls != NULL;
}

static bool plan_front(const settings *list, plan *made, bool is_first)
{
    if (setting_text(list, KAFKA)) {
        made->kafka = read_kafka_setup(list);
        return made->kafka != NULL;
    }
    return plan_addresses(list, &made->layout) &&
           (!is_first || is_upstream_elsewhere(list, &made->layout)) &&
           plan_server_tls(list, made) && plan_upstream_tls(list, made);
}

bool complete_plan(plan *made, const plan *running)
{
    settings *list = &made->parsed.settings;
    if (!reads_only_files(list) || configure(list) != EXIT_CLEAN || !is_of_one_kind(list) ||
        !plan_admin(list, &made->layout) || !plan_front(list, made, !running) ||
        !are_limits_sound(list))
        return false;
    made->rules = load_gate_policy(list);
    if (!made->rules)
        return false;
    made->limits = plan_limits(list, made->rules);
    made->layout.workers = setting_number(list, WORKERS, 0);
    made->layout.max_connections = made->limits.max_connections;
    made->layout.max_requests = made->limits.max_requests;
    made->quarantine = (quarantine_setup){setting_text(list, QUARANTINE),
                                          setting_number(list, QUARANTINE_SIZE, (size_t)1 << 30)};
    const char *folder = made->quarantine.folder;
    const char *prepared = running ? running->quarantine.folder : NULL;
    return !folder || (prepared && strcmp(folder, prepared) == 0) ||
           prepare_quarantine(&made->quarantine);
}

const char *mode_of(const plan *made)
{
    const char *mode = setting_text(&made->parsed.settings, MODE);
    return mode ? mode : "observe";
}

static bool is_same_endpoint(const endpoint *a, const endpoint *b)
{
    return strcmp(a->host, b->host) == 0 && a->port == b->port;
}

bool is_same_url(const base_url *a, const base_url *b)
{
    return is_same_endpoint(&a->endpoint, &b->endpoint) && a->is_tls == b->is_tls &&
           strcmp(a->prefix, b->prefix) == 0;
}

char *compare_layouts(const layout *a, const layout *b)
{
    const struct {
        option_id id;
        bool is_same;
    } parts[] = {
        {LISTEN_AT, is_same_endpoint(&a->listen, &b->listen)},
        {UPSTREAM, is_same_url(&a->upstream, &b->upstream)},
        {ADMIN, is_same_endpoint(&a->admin, &b->admin)},
        {TLS_CERT, a->has_tls == b->has_tls},
        {WORKERS, a->workers == b->workers},
        {MAX_CONNECTIONS, a->max_connections == b->max_connections},
        {MAX_REQUESTS, a->max_requests == b->max_requests},
    };
    char *keys = copy_text("");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i].is_same)
            extend_text(&keys, *keys ? ", " : "", row_of(parts[i].id)->key);
    return keys;
}

void free_plan(plan *made)
{
    if (!made)
        return;
    SSL_CTX_free(made->server_tls);
    SSL_CTX_free(made->upstream_tls);
    free_kafka_setup(made->kafka);
    free_gate_policy(made->rules);
    free_arguments(&made->parsed);
    free(made);
}
