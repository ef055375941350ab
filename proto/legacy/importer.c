#include "proto/importer.h"

static bool recognises(pl_str head)
{
    (void)head;
    return false;
}

static void read_payload(const pl_reader *reader, pl_document *document)
{
    (void)reader;
    pl_note_fault(document, PL_DAMAGE_FOREIGN, "this format cannot be read yet");
}

const pl_importer pl_legacy_importer = {
    .format = PL_FORMAT_LEGACY,
    .recognises = recognises,
    .read = read_payload,
};
