#include "repair/fates.h"

#include "repair/values.h"

/* Other samples may have the old stack, so the shorter one is new. They share their frames. */
static void shorten_stack(pl_editor *edit, uint32_t sample, uint32_t depth)
{
    pl_dataset *data = edit->data;
    pl_span frames = pl_sample_frames(data, sample);
    pl_ref stack = pl_append_row(data, PL_STACKS);
    data->stacks.frames[stack] = (pl_span){frames.start + frames.count - depth, depth};
    data->samples.stack[sample] = stack;
    edit->batch.log.orphaned |= PL_TABLE_BIT(PL_STACKS);
}

void pl_cut_stack(pl_editor *edit, uint32_t sample, uint32_t depth)
{
    pl_lose_through(edit, PL_SAMPLES, sample);
    shorten_stack(edit, sample, depth);
}

void pl_carry_out_fates(pl_editor *edit, const pl_fate *fates)
{
    pl_dataset *data = edit->data;
    /* They are booked first, while each has only its own values. */
    PL_EACH_ROW (sample, data->samples)
        if (fates[sample].depth < pl_sample_frames(data, sample).count)
            pl_lose_through(edit, PL_SAMPLES, sample);
    pl_book_losses(edit);

    PL_EACH_ROW (sample, data->samples) {
        if (fates[sample].heir != sample)
            pl_merge_sample(edit, sample, fates[sample].heir);
        else if (fates[sample].depth < pl_sample_frames(data, sample).count)
            shorten_stack(edit, sample, fates[sample].depth);
    }
    pl_shed_waste(edit);
}
