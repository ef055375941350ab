/* librdkafka's mock cluster as a program. It prints the address of its first broker, and then
 * answers each line of standard input with one line, until that ends.
 *
 *   topic NAME PARTITIONS BROKER  creates a topic, all of it on that broker
 *   error NAME CODE               what metadata says of a topic; 0 for no error
 *   down BROKER, up BROKER        -1 is all of them
 *   delay BROKER MS               it acts at once, and answers that much later
 *   refuse BROKER CODE            the answer to its next write; these queue up, and 0 takes one
 *   committed NAME PARTITIONS     the group's offset in each partition
 *
 * The cluster keeps 5 MB of a partition, creates any topic that it is asked about, takes 3 s over a
 * group's first join and nearly session.timeout.ms over a rebalance, and takes no commit meanwhile.
 */
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROUP "proflint"

enum {
    BROKERS = 3,
    COORDINATOR = 1,
    PRODUCE_REQUEST = 0,
    PATIENCE_MS = 30000,
    MOST_WORDS = 4
};

static rd_kafka_mock_cluster_t *cluster;
static char address[64];

static void require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "broker: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void succeed(rd_kafka_resp_err_t error)
{
    require(!error, rd_kafka_err2str(error));
}

static int number(const char *word)
{
    return (int)strtol(word, NULL, 10);
}

/* `properties` are names and values by turns, up to a NULL. */
static rd_kafka_t *new_client(rd_kafka_type_t type, const char *const *properties)
{
    char cause[256];
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, NULL);
    for (; *properties; properties += 2)
        require(!rd_kafka_conf_set(conf, properties[0], properties[1], cause, sizeof cause), cause);
    rd_kafka_t *client = rd_kafka_new(type, conf, cause, sizeof cause);
    require(client != NULL, cause);
    return client;
}

static void create_topic(const char *name, int partitions, int broker)
{
    succeed(rd_kafka_mock_topic_create(cluster, name, partitions, 1));
    for (int i = 0; i < partitions; i++)
        succeed(rd_kafka_mock_partition_set_leader(cluster, name, i, broker));
}

/* It asks as any client would, but never joins the group. */
static void print_committed(const char *name, int partitions)
{
    static rd_kafka_t *observer;
    if (!observer)
        observer = new_client(RD_KAFKA_CONSUMER, (const char *[]){"bootstrap.servers", address,
                                                                  "group.id", GROUP, NULL});
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(partitions);
    rd_kafka_topic_partition_list_add_range(list, name, 0, partitions - 1);
    succeed(rd_kafka_committed(observer, list, PATIENCE_MS));
    for (int i = 0; i < partitions; i++) {
        long long offset = rd_kafka_topic_partition_list_find(list, name, i)->offset;
        printf("%s%lld", i ? " " : "", offset < 0 ? 0 : offset);
    }
    rd_kafka_topic_partition_list_destroy(list);
}

static void obey(char *line)
{
    const char *words[MOST_WORDS];
    for (size_t i = 0; i < MOST_WORDS; i++) {
        const char *word = strtok(i ? NULL : line, " \n");
        words[i] = word ? word : "";
    }
    int first = number(words[1]);
    int second = number(words[2]);
    if (strcmp(words[0], "topic") == 0)
        create_topic(words[1], second, number(words[3]));
    else if (strcmp(words[0], "error") == 0)
        rd_kafka_mock_topic_set_error(cluster, words[1], second);
    else if (strcmp(words[0], "down") == 0)
        succeed(rd_kafka_mock_broker_set_down(cluster, first));
    else if (strcmp(words[0], "up") == 0)
        succeed(rd_kafka_mock_broker_set_up(cluster, first));
    else if (strcmp(words[0], "delay") == 0)
        succeed(rd_kafka_mock_broker_set_rtt(cluster, first, second));
    else if (strcmp(words[0], "refuse") == 0)
        succeed(rd_kafka_mock_broker_push_request_error_rtts(cluster, first, PRODUCE_REQUEST, 1,
                                                             second, 0));
    else if (strcmp(words[0], "committed") == 0)
        print_committed(words[1], second);
    else
        require(false, "there is no such command");
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    cluster =
        rd_kafka_mock_cluster_new(new_client(RD_KAFKA_PRODUCER, (const char *[]){NULL}), BROKERS);
    require(cluster != NULL, "the cluster does not start");
    succeed(rd_kafka_mock_coordinator_set(cluster, "group", GROUP, COORDINATOR));

    const char *all = rd_kafka_mock_cluster_bootstraps(cluster);
    snprintf(address, sizeof address, "%.*s", (int)strcspn(all, ","), all);
    puts(address);

    for (char line[512]; fgets(line, sizeof line, stdin); puts(""))
        obey(line);
    /* librdkafka's threads still run, and nothing is worth waiting for them. */
    _Exit(EXIT_SUCCESS);
}
