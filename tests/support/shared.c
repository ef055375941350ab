#include "support/shared.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

bool has_shared_folder(void)
{
    if (access(SHARED_FOLDER "/corpus", F_OK) == 0)
        return true;
    puts("SKIPPED: there is no ../shared/corpus beside the source tree");
    return false;
}

const char *shared_path(const char *path)
{
    return text_of("%s/%s", SHARED_FOLDER, path);
}

bytes read_shared(const char *path)
{
    return read_file(shared_path(path));
}

const char *shared_file(const char *folder, size_t position)
{
    glob_t found;
    if (glob(text_of("%s/%s/*.*", SHARED_FOLDER, folder), 0, NULL, &found) != 0)
        return NULL;
    const char *path = position < found.gl_pathc
                           ? text_of("%s", found.gl_pathv[position] + sizeof SHARED_FOLDER)
                           : NULL;
    globfree(&found);
    return path;
}

const char *cell(entry row, const char *column)
{
    const char *value = row.line;
    for (const char *name = row.heading;; name++, value++) {
        size_t name_size = strcspn(name, "\t\n");
        size_t value_size = strcspn(value, "\t\n");
        if (name_size == strlen(column) && strncmp(name, column, name_size) == 0)
            return text_of("%.*s", (int)value_size, value);
        name += name_size;
        value += value_size;
        EXPECT(*name == '\t' && *value == '\t', "the manifest has no %s", column);
    }
}

bool read_entry(const char *folder, size_t position, entry *row)
{
    row->heading = (const char *)read_shared(text_of("corpus/%s/MANIFEST.tsv", folder)).data;
    row->line = row->heading;
    for (size_t i = 0; i <= position && *row->line; i++) {
        row->line += strcspn(row->line, "\n");
        row->line += *row->line == '\n';
    }
    return *row->line != '\0';
}
