#include "cli/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/files.h"

enum {
    LARGEST_FILE = 1 << 20,
};

char *read_text_file(const char *path)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t size = 0;
    char *bytes = load_file(path, LARGEST_FILE, &size);
    if (!bytes) {
        complain("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    bytes = require(realloc(bytes, size + 1));
    bytes[size] = '\0';

    char *text = NULL;
    if (size > LARGEST_FILE)
        complain("%s: the file is larger than 1 MiB", path);
    else if (strlen(bytes) < size)
        complain("%s: the file is UTF-16, or no text at all; save it as UTF-8", path);
    else
        text = copy_text(bytes + (strncmp(bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0));
    free(bytes);
    return text;
}
