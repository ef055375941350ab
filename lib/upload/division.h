/* An OTLP request whose profiles have been shared out among several items. */
#ifndef PL_LIB_UPLOAD_DIVISION_H
#define PL_LIB_UPLOAD_DIVISION_H

#include "lib/profiles/bundle.h"
#include "proto/upload/request.h"

typedef struct pl_division {
    pl_workspace space;
    pl_bundle bundle; /* the request as it came */
    size_t *owners;   /* the item of each of its profiles; NULL until it is divided */
} pl_division;

/* Gives `request`, which is a copy, the one item that its items come to together. */
proflint_status pl_reunite(pl_division *division, pl_request *request, pl_item *whole);

/* NULL is allowed in both. */
void pl_forget_division(pl_division *division);
void pl_free_division(pl_division *division);

#endif
