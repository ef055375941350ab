#include "support/shared.h"

#include <stdio.h>
#include <unistd.h>

bool has_shared_folder(void)
{
    if (access(SHARED_FOLDER "/corpus", F_OK) == 0)
        return true;
    puts("SKIPPED: there is no ../shared/corpus beside the source tree");
    return false;
}

bytes read_shared(const char *path)
{
    return read_file(text_of("%s/%s", SHARED_FOLDER, path));
}
