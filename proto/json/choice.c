#include "proto/json/choice.h"

#include "base/utf8.h"

static pl_otlp_release newest_of(pl_releases releases)
{
    unsigned release = PL_OTLP_NEWEST;
    while (release > 0 && !(releases >> release & 1))
        release--;
    return (pl_otlp_release)release;
}

pl_json_choice pl_json_new_choice(const pl_layout *forced)
{
    pl_releases fitting = forced ? 1U << (forced - pl_otlp_layouts) : PL_ALL_RELEASES;
    return (pl_json_choice){newest_of(fitting), forced != NULL, fitting, .shaped = PL_ALL_RELEASES};
}

/* A shape only decides among the layouts that the keys fit. Against them, it is a faulty value. */
bool pl_json_narrow(pl_json_choice *choice, const pl_json_key *key, bool is_array)
{
    pl_releases fitting = choice->fitting & key->releases;
    pl_releases shaped = choice->shaped;
    if (key->repeated != 0 && key->repeated != key->releases)
        shaped &= is_array ? key->repeated : ~key->repeated;
    if (PL_LIKELY(fitting == choice->fitting && shaped == choice->shaped))
        return true;
    if (fitting == 0)
        return false;

    for (unsigned release = 0; release < PL_OTLP_LAYOUT_COUNT; release++)
        if ((choice->fitting & ~fitting) >> release & 1)
            choice->lacking[release] = key->text;
    choice->fitting = fitting;
    choice->shaped = shaped;
    choice->release = newest_of(fitting & shaped ? fitting & shaped : fitting);
    return true;
}

const char *pl_json_explain_refusal(const pl_json_choice *choice, const pl_json_key *key,
                                    pl_arena *arena)
{
    pl_otlp_release owner = newest_of(key->releases);
    const char *text = pl_excerpt(arena, key->text);
    const char *name = pl_otlp_layouts[owner].name;
    if (choice->is_forced)
        return pl_format(arena, "the key \"%s\" is of layout %s, not of %s", text, name,
                         pl_otlp_layouts[choice->release].name);
    return pl_format(arena, "the key \"%s\" is of layout %s, but the key \"%s\" is not", text, name,
                     pl_excerpt(arena, choice->lacking[owner]));
}
