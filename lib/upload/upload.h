#ifndef PL_LIB_UPLOAD_UPLOAD_H
#define PL_LIB_UPLOAD_UPLOAD_H

#include "proto/upload/request.h"

/* It has a pool of its own, since it outlasts the runs over its items. */
struct proflint_upload {
    pl_pool pool;
    pl_arena parts;  /* what reading and repairs have made */
    pl_arena output; /* the last rebuilding */
    pl_arena scratch;
    pl_codecs codecs;
    pl_request request;           /* without items unless it is open */
    const pl_layout *layout;      /* that the options gave; or NULL */
    struct pl_division *division; /* NULL until one is needed */
    proflint_request rebuilt;
};

#endif
