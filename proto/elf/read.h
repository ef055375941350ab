/* Reading an ELF file with libelf. Only its headers, notes, symbols and instructions are touched.
 */
#ifndef PL_PROTO_ELF_READ_H
#define PL_PROTO_ELF_READ_H

#include "model/binaries.h"

/* Adds a file to `set`. One of a build that is there already, such as a debug file, completes that.
 * `*binary` becomes the one that it is, or else `*problem` what is wrong with it, to follow its
 * name. The other becomes NULL. */
pl_outcome pl_read_elf(pl_binaries *set, const char *path, uint32_t group, pl_str bytes,
                       pl_binary **binary, const char **problem);

#endif
