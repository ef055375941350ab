#ifndef GATE_RUN_SELF_ADDRESS_H
#define GATE_RUN_SELF_ADDRESS_H

#include "gate/net/address.h"

/* Whether connecting to `destination` could reach a socket of this machine that listens on
 * `listener`. If their ports are the same it looks their names up, which may block. */
bool leads_to(const endpoint *destination, const endpoint *listener);

#endif
