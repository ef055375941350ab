/* The real files and made cases in the folder `shared` beside the source tree. They are other
 * people's data, so they are read in place, and their tests skip where the folder is absent. */
#ifndef TESTS_SUPPORT_SHARED_H
#define TESTS_SUPPORT_SHARED_H

#include "support/bytes.h"

/* If it is absent, says that the test skips. */
bool has_shared_folder(void);

/* `path` is within the folder. */
bytes read_shared(const char *path);

#endif
