#include "proto/elf/calls.h"

enum {
    DIRECT_CALL = 0xe8,
    DIRECT_CALL_SIZE = 5,
    GROUP_5 = 0xff,
    INDIRECT_CALL = 2, /* in the middle of the ModRM byte */
    SYSCALL_END = 0x05,
};

/* mov $SYS_rt_sigreturn, %rax; syscall */
static const uint8_t signal_return[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, SYSCALL_END};

/* Each of these gives the size of the call that starts at `at`, or 0. */
static size_t direct_call(const pl_image *image, uint64_t address, const uint8_t *at, size_t room)
{
    if (room < DIRECT_CALL_SIZE)
        return 0;
    uint64_t distance =
        at[1] | (uint64_t)at[2] << 8 | (uint64_t)at[3] << 16 | (uint64_t)at[4] << 24;
    distance -= distance >> 31 << 32;
    const pl_segment *target = pl_segment_at(image, address + DIRECT_CALL_SIZE + distance);
    /* A relocation in the text leaves a distance of 0, or of -4, which is code too. */
    return target && target->is_code ? DIRECT_CALL_SIZE : 0;
}

static size_t indirect_call(const uint8_t *at, size_t room)
{
    if (room < 2 || (at[1] >> 3 & 7) != INDIRECT_CALL)
        return 0;
    unsigned mode = at[1] >> 6;
    bool has_index = mode != 3 && (at[1] & 7) == 4;
    if (has_index && room < 3)
        return 0;
    unsigned base = at[has_index ? 2 : 1] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    size_t size = 2 + (size_t)has_index + displacement;
    return size <= room ? size : 0;
}

static void mark_calls(const pl_image *image, pl_code *code, pl_str bytes, uint8_t opcode)
{
    const uint8_t *end = bytes.data + bytes.size;
    for (const uint8_t *at = bytes.data; (at = memchr(at, opcode, (size_t)(end - at))); at++) {
        size_t start = (size_t)(at - bytes.data);
        size_t size = opcode == DIRECT_CALL
                          ? direct_call(image, code->address + start, at, bytes.size - start)
                          : indirect_call(at, bytes.size - start);
        if (size > 0)
            code->follows_call[(start + size) / 8] |= (uint8_t)(1U << (start + size) % 8);
    }
}

static void find_signal_return(pl_image *image, uint64_t address, pl_str bytes)
{
    const uint8_t *end = bytes.data + bytes.size;
    for (const uint8_t *at = bytes.data; (at = memchr(at, SYSCALL_END, (size_t)(end - at))); at++) {
        size_t size = (size_t)(at + 1 - bytes.data);
        if (size >= sizeof signal_return &&
            memcmp(at + 1 - sizeof signal_return, signal_return, sizeof signal_return) == 0)
            image->signal_return = address + size - sizeof signal_return;
    }
}

void pl_add_code(pl_image *image, uint64_t address, pl_str bytes, pl_arena *arena)
{
    pl_code code = {address, bytes.size, PL_NEW(arena, uint8_t, bytes.size / 8 + 1)};
    mark_calls(image, &code, bytes, DIRECT_CALL);
    mark_calls(image, &code, bytes, GROUP_5);
    find_signal_return(image, address, bytes);
    PL_PUSH(arena, image->code) = code;
}
