/* The messages that the model keeps as bytes. Only JSON needs their descriptions. */
#ifndef PL_PROTO_OTLP_OPAQUE_H
#define PL_PROTO_OTLP_OPAQUE_H

#include "proto/layout.h"

/* An AnyValue's fields are a oneof, so one that is 0 or empty is still there. */
extern const pl_message pl_any_value;
extern const pl_message pl_any_value_10; /* with string indices */
extern const pl_message pl_entity_ref;

#endif
