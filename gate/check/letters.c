#include "gate/check/letters.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/utf8.h"

enum {
    SMALLEST_REMARK = 3 * sizeof(uint64_t) + 3,
};

void begin_letter(parcel *out, cover front)
{
    out->size = 0;
    pack_bytes(out, &front, sizeof front);
}

letter seal_letter(parcel *out, pl_str body)
{
    uint64_t size = out->size - sizeof(cover) + body.size;
    memcpy(out->data + offsetof(cover, size), &size, sizeof size);
    return (letter){{out->data, out->size}, body};
}

int send_some(int socket, letter *rest)
{
    struct iovec parts[] = {{(void *)rest->start.data, rest->start.size},
                            {(void *)rest->body.data, rest->body.size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = PL_COUNT_OF(parts)};
    ssize_t count = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? 0 : errno;
    size_t of_start = PL_MIN((size_t)count, rest->start.size);
    rest->start = pl_str_skip(rest->start, of_start);
    rest->body = pl_str_skip(rest->body, (size_t)count - of_start);
    return 0;
}

static letter seal_with_upload(parcel *out, const upload *request)
{
    pack_text(out, request->target);
    pack_text(out, request->content_type);
    pack_text(out, request->encoding);
    return seal_letter(out, request->body);
}

static upload unpack_upload(unpacker *in)
{
    upload request = {.target = unpack_text(in)};
    request.content_type = unpack_text(in);
    request.encoding = unpack_text(in);
    request.body = in->rest;
    return request;
}

letter write_assignment(parcel *out, const assignment *task)
{
    begin_letter(out, (cover){.kind = LETTER_UPLOAD});
    pack_number(out, (uint64_t)task->arrival);
    pack_number(out, task->is_awaited);
    pack_text(out, task->tenant);
    return seal_with_upload(out, &task->upload);
}

bool read_assignment(pl_str content, assignment *task)
{
    unpacker in = {.rest = content};
    task->arrival = (int64_t)unpack_number(&in, UINT64_MAX);
    task->is_awaited = unpack_number(&in, true);
    task->tenant = unpack_text(&in);
    task->upload = unpack_upload(&in);
    return !in.is_broken;
}

letter write_decision(parcel *out, const decision *made)
{
    begin_letter(out, (cover){LETTER_DECISION, made->is_quarantined,
                              .number = (uint32_t)made->remark_count});
    pack_number(out, made->outcome);
    pack_number(out, made->refused_count);
    pack_number(out, made->expects_refusal);
    pack_number(out, made->nanoseconds);
    pack_text(out, made->reason);
    pack_text(out, made->service);
    pack_text(out, made->report);
    for (size_t i = 0; i < made->remark_count; i++) {
        const remark *each = &made->remarks[i];
        pack_number(out, each->severity);
        pack_number(out, each->is_fixed);
        pack_number(out, each->count);
        pack_text(out, each->service);
        pack_text(out, each->rule);
        pack_text(out, each->message);
    }
    return seal_with_upload(out, is_rewritten(made->outcome) ? &made->rewritten : &(upload){0});
}

size_t room_for_decision(const cover *front)
{
    if (front->size == 0 || front->size > SIZE_MAX / 4 ||
        front->number > front->size / SMALLEST_REMARK)
        return 0;
    return sizeof(decision) + front->number * sizeof(remark);
}

/* Whether it has no control character, and so cannot end a line or a field. */
static bool is_one_line(const char *text, bool allows_tabs)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if ((*c < ' ' && !(allows_tabs && *c == '\t')) || *c == 0x7f)
            return false;
    return true;
}

static const char *unpack_printable(unpacker *in)
{
    const char *text = unpack_text(in);
    pl_str bytes = pl_str_of(text);
    in->is_broken |= !is_one_line(text, false) || pl_utf8_valid_prefix(bytes) < bytes.size;
    return text;
}

static remark unpack_remark(unpacker *in)
{
    remark each = {.severity = (proflint_severity)unpack_number(in, PROFLINT_ERROR)};
    each.is_fixed = unpack_number(in, true);
    each.count = unpack_number(in, UINT64_MAX);
    each.service = unpack_printable(in);
    each.rule = unpack_printable(in);
    each.message = unpack_printable(in);
    return each;
}

static bool can_be_forwarded(const upload *request)
{
    return (is_record(request) || *request->target == '/') && is_one_line(request->target, false) &&
           !strchr(request->target, ' ') && is_one_line(request->content_type, true) &&
           is_one_line(request->encoding, true);
}

const decision *read_decision(const cover *front, uint8_t *storage)
{
    decision *made = (void *)storage;
    remark *remarks = (void *)(made + 1);
    unpacker in = {.rest = {storage + room_for_decision(front), (size_t)front->size}};
    *made = (decision){
        .outcome = (outcome)unpack_number(&in, OUTCOME_REFUSED),
        .is_quarantined = front->has_sequel,
        .remarks = remarks,
        .remark_count = front->number,
    };
    made->refused_count = unpack_number(&in, UINT64_MAX);
    made->expects_refusal = unpack_number(&in, true);
    made->nanoseconds = unpack_number(&in, UINT64_MAX);
    made->reason = unpack_printable(&in);
    made->service = unpack_printable(&in);
    made->report = unpack_text(&in);
    for (size_t i = 0; i < made->remark_count; i++)
        remarks[i] = unpack_remark(&in);
    made->rewritten = unpack_upload(&in);
    return in.is_broken || (is_rewritten(made->outcome) && !can_be_forwarded(&made->rewritten))
               ? NULL
               : made;
}
