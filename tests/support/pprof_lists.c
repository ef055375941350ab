#include "support/pprof.h"

#define DEFINE_LIST(name, Owner, field, Item)                      \
    name##_list name(PB(Owner) * owner)                            \
    {                                                              \
        name##_list list = {0};                                    \
        list.at = PB(Owner##_mutable_##field)(owner, &list.count); \
        return list;                                               \
    }
REPEATED_FIELDS(DEFINE_LIST)
