/* Telling the legacy formats apart by how they start. */
#ifndef PL_PROTO_LEGACY_HEADER_H
#define PL_PROTO_LEGACY_HEADER_H

#include "model/legacy.h"

/* The words of the CPU profile that `bytes` starts; their size is 0 if it starts none. */
pl_legacy_words pl_legacy_words_of(pl_str bytes);

/* The kind of text that a line heads. Java's contention has the header of C++'s. */
pl_legacy_kind pl_legacy_kind_of(pl_str line);

/* Whether it is like "--- Thread 7f00 (name: main/1) stack: ---". */
bool pl_is_thread_header(pl_str line);

bool pl_recognise_legacy(pl_str head);

#endif
