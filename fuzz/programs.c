#include "fuzz/programs.h"

#include <stdlib.h>
#include <string.h>

#include "cli/config.h"
#include "gate/kafka/properties.h"

static char *complaint;

/* Returns whether there was one. */
static bool end_complaints(void)
{
    divert_complaints(NULL);
    bool has_complained = complaint != NULL;
    free(complaint);
    complaint = NULL;
    return has_complained;
}

static void apply_and_free(settings *list, proflint_options *target)
{
    for (size_t i = 0; i < list->count; i++)
        apply_setting(&list->items[i], target);
    free_settings(list);
}

reception receive_config(const char *path, bool is_for_gate, proflint_options *target)
{
    divert_complaints(&complaint);
    settings list = {.command = is_for_gate ? GATE : VALIDATE};
    bool is_taken = read_config(path, &list) == EXIT_CLEAN;
    is_excluded(&list, "testdata/broken/cpu.pb.gz");
    apply_and_free(&list, target);
    return (reception){is_taken, end_complaints()};
}

reception receive_kafka_properties(const char *path)
{
    divert_complaints(&complaint);
    properties list = {0};
    bool is_taken = add_properties_of_file(&list, path);
    if (list.count > 0)
        free(without_secrets(&list, list.items[list.count - 1].value));
    free_properties(&list);
    return (reception){is_taken, end_complaints()};
}

bool apply_flag(const char *flag, proflint_options *target)
{
    const char *name = flag + strspn(flag, "-");
    size_t length = strcspn(name, "=");
    const option *row = options;
    while (row->name && (strlen(row->name) != length || strncmp(row->name, name, length) != 0))
        row++;
    if (!row->name)
        return false;

    divert_complaints(&complaint);
    settings list = {.command = ANY_COMMAND};
    add_setting(&list, row, name + length + (name[length] == '='),
                (source){FROM_FLAG, flag, "", NULL});
    apply_and_free(&list, target);
    return !end_complaints();
}
