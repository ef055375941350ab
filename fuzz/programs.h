/* The parsers of the command line and the gate, whose headers cannot be mixed with the tests'. */
#ifndef FUZZ_PROGRAMS_H
#define FUZZ_PROGRAMS_H

#include "proflint.h"

/* What became of a file. It must be either taken or complained of. */
typedef struct reception {
    bool is_taken;
    bool is_complained_of;
} reception;

/* As `validate` does and as the gate does. No file or host that it names is opened. */
reception receive_config(const char *path, bool is_for_gate, proflint_options *target);

reception receive_kafka_properties(const char *path);

/* `flag` is such as "--lossy" or "--target=pgo". Returns false if the command line refuses it. */
bool apply_flag(const char *flag, proflint_options *target);

#endif
