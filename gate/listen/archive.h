/* The folder of --save. */
#ifndef GATE_LISTEN_ARCHIVE_H
#define GATE_LISTEN_ARCHIVE_H

#include "gate/check/decision.h"

typedef struct archive {
    const char *folder;
    size_t last_number;
} archive;

/* Makes the folder if need be. Complains if uploads cannot be kept there. */
bool open_archive(archive *self, const char *folder);

/* Each writes a new file, and returns its path for the caller to free, or NULL after a complaint.
 */

char *save_profile(archive *self, pl_str profile, proflint_route route, const char *service);

/* One that is not `is_checked` gets no profile's suffix, so that a walk skips it. */
char *save_request(archive *self, const upload *sent, const char *service, bool is_checked);

#endif
