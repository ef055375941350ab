#include "gate/check/inbox.h"

enum {
    /* Up to this size a decision is kept even if the budget is spent, since its check has been paid
     * for. The limit on requests bounds how many there are. */
    SMALL_DECISION = 64 << 10,
};

/* Moves up to `wanted` bytes to `to`, or with NULL discards them. */
static void take(inbox *mail, pl_str *bytes, void *to, uint64_t wanted)
{
    size_t size = (size_t)PL_MIN(wanted, bytes->size);
    if (to && size > 0)
        memcpy(to, bytes->data, size);
    *bytes = pl_str_skip(*bytes, size);
    mail->received += size;
}

static bool open_letter(inbox *mail, budget *buffered)
{
    const cover *front = &mail->front;
    if (front->kind != LETTER_DECISION)
        return front->size == 0 && !front->has_sequel;
    size_t room = room_for_decision(front);
    if (room == 0)
        return false;
    size_t size = room + (size_t)front->size;
    blob *storage = new_blob(buffered);
    if (size <= SMALL_DECISION ? force_blob(storage, size) : reserve_blob(storage, size)) {
        storage->size = size;
        mail->storage = storage;
    } else {
        drop_blob(storage);
    }
    return true;
}

inbox_state fill_inbox(inbox *mail, pl_str *bytes, budget *buffered)
{
    cover *front = &mail->front;
    if (mail->received < sizeof *front) {
        take(mail, bytes, (uint8_t *)front + mail->received, sizeof *front - mail->received);
        if (mail->received < sizeof *front)
            return INBOX_PARTIAL;
        if (!open_letter(mail, buffered))
            return INBOX_CORRUPT;
    }
    blob *storage = mail->storage;
    uint64_t whole = sizeof *front + front->size;
    uint64_t missing = whole - mail->received;
    take(mail, bytes, storage ? storage->data + storage->size - missing : NULL, missing);
    if (mail->received < whole)
        return INBOX_PARTIAL;
    mail->made = storage ? read_decision(front, storage->data) : NULL;
    return storage && !mail->made ? INBOX_CORRUPT : INBOX_WHOLE;
}

void empty_inbox(inbox *mail)
{
    drop_blob(mail->storage);
    *mail = (inbox){0};
}
