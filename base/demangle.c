#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <libiberty/safe-ctype.h>
#include <setjmp.h>

enum {
    LONGEST_MANGLED = 1024, /* beyond this libiberty gives up, to spare the stack */
    LONGEST_DEMANGLED = 16 << 10,
};

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_DIGIT(c) WITHIN(c, '0', '9')
#define IS_LETTER(c) WITHIN((c) | 0x20, 'a', 'z')
#define CLASSES(c)                                                     \
    (_sch_isdigit * IS_DIGIT(c) | _sch_islower * WITHIN(c, 'a', 'z') | \
     _sch_isupper * WITHIN(c, 'A', 'Z') |                              \
     _sch_isxdigit * (IS_DIGIT(c) || WITHIN((c) | 0x20, 'a', 'f')) |   \
     _sch_isidst * (IS_LETTER(c) || (c) == '_'))
#define CLASSES_4(c) CLASSES(c), CLASSES((c) + 1), CLASSES((c) + 2), CLASSES((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)

/* The classes of the characters in names, which the Rust demangler looks up. Defining the table
 * keeps libiberty's safe-ctype.o out of the link: unlike the demanglers, that is under the LGPL
 * with no exception for linking. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
const unsigned short _sch_istable[256] = {
    ['0'] = CLASSES_16('0'), CLASSES_16(0x40), CLASSES_16(0x50), CLASSES_16(0x60), CLASSES_16(0x70),
};

typedef struct collector {
    jmp_buf overflow;
    size_t size;
    char text[LONGEST_DEMANGLED];
} collector;

static bool is_ascii(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] >= 0x80)
            return false;
    return true;
}

/* Back references let a short name expand without bound, and only a jump stops that. The Rust
 * demangler holds memory while it hands over an identifier that is not ASCII, and at no other time.
 */
static void collect(const char *text, size_t size, void *context)
{
    collector *out = context;
    size_t kept = PL_MIN(size, sizeof out->text - out->size);
    if (kept > 0)
        memcpy(out->text + out->size, text, kept);
    out->size += kept;
    if (out->size == sizeof out->text && is_ascii(text, size))
        longjmp(out->overflow, 1);
}

static bool demangle_into(collector *out, const char *name, int options)
{
    if (setjmp(out->overflow))
        return false;
    /* Rust's older names are also valid C++, so Rust goes first. */
    out->size = 0;
    if (rust_demangle_callback(name, options, collect, out))
        return true;
    out->size = 0;
    return cplus_demangle_v3_callback(name, options, collect, out);
}

pl_str pl_demangle(pl_str name, pl_demangling style, pl_arena *arena)
{
    pl_str bare = pl_str_skip(name, pl_str_starts_with(name, "__")); /* as Mach-O writes them */
    if ((!pl_str_starts_with(bare, "_Z") && !pl_str_starts_with(bare, "_R")) ||
        bare.size > LONGEST_MANGLED || memchr(bare.data, 0, bare.size))
        return name;

    char terminated[LONGEST_MANGLED + 1];
    memcpy(terminated, bare.data, bare.size);
    terminated[bare.size] = '\0';
    /* A linker's suffix, such as @plt or @@GLIBCXX_3.4, is no part of the mangled name. */
    pl_str suffix = pl_str_skip(bare, strcspn(terminated, "@"));
    terminated[bare.size - suffix.size] = '\0';
    collector out;
    int options = DMGL_ANSI | (style == PL_WITH_PARAMETERS ? DMGL_PARAMS : 0);
    if (!demangle_into(&out, terminated, options) || out.size == 0 || out.size == sizeof out.text)
        return name;
    uint8_t *text = pl_alloc_copy(arena, out.text, out.size, out.size + suffix.size, 1);
    if (suffix.size > 0)
        memcpy(text + out.size, suffix.data, suffix.size);
    return (pl_str){text, out.size + suffix.size};
}
