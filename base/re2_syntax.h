/* A partial check of RE2's syntax. RE2 itself is C++, and POSIX's regcomp() has another syntax. */
#ifndef PL_BASE_RE2_SYNTAX_H
#define PL_BASE_RE2_SYNTAX_H

#include "base/base.h"

/* What certainly keeps `pattern` from compiling, as a noun phrase. NULL does not prove it valid. */
const char *pl_find_re2_error(pl_str pattern);

#endif
