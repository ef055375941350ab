/* The decoder of pprof and OTLP, against upb_Decode. */
#ifndef FUZZ_CHECKS_READER_H
#define FUZZ_CHECKS_READER_H

#include "support/bytes.h"

/* Both code paths read the payload alike. If they see no damage, it is the message that upb reads.
 * If they do, upb does not take it for a sound one. */
void check_pprof_reader(bytes payload);

/* `layout` is its minor number. */
void check_otlp_reader(int layout, bytes payload);

#endif
