#include "validate/check.h"

enum {
    UNDONE,
    DESTROYED,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, UNDONE, PL_DAMAGE_TEXT_UNDONE);
    pl_flag_damage(check, DESTROYED, PL_DAMAGE_TEXT_DESTROYED);
}

/* clang-format off */
const pl_rule pl_rule_input_text_mangled = {
    .id = "input/text-mangled",
    .origin = PROFLINT_SPEC,
    .summary = "bytes that were handled as text",
    .explanation =
        "A terminal (`docker exec -t`, `kubectl exec -t`, `ssh -t`, `adb shell`) turns every LF "
        "into CRLF. A redirect in Windows PowerShell reads bytes in a code page and saves UTF-16. "
        "A program that keeps a body in a string puts U+FFFD for every byte that is no UTF-8.\n\n"
        "Each way back is tried, and counts only if what it gives passes every checksum and "
        "decodes without a fault. The profile that was meant is then checked like any other.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [UNDONE] = {
            .when = "it can be undone",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_INFERRED(NULL, "undo that; the result checks out"),
        },
        [DESTROYED] = {
            .when = "bytes are lost",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "nothing can read the file, and nothing can restore it",
            .fix = PL_BY_HAND("fetch it again straight into a file: `curl -o FILE`, `kubectl cp` or "
                              "`docker cp`; with no terminal, no `>` in PowerShell, and in a "
                              "program as bytes, never as a string"),
        },
    },
};
