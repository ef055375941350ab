#ifndef PL_LIB_OPTIONS_H
#define PL_LIB_OPTIONS_H

#include "lib/workspace.h"
#include "transform/delta/delta.h"
#include "validate/settings.h"

enum {
    PL_ERROR_TEXT_SIZE = 512,
};

struct proflint_options {
    pl_settings settings;
    proflint_severity fail_on;
    proflint_compression compression;
    double max_loss;
    pl_limits limits;
    pl_file_format input_format;
    const pl_layout *layout;
    pl_trace_choice trace;
    char *sample_type;

    const struct pl_view *view;
    bool is_exact;

    /* Of a conversion. */
    pl_file_format output_format;
    const pl_layout *output_layout;
    bool is_output_json;
    bool is_output_chrome;
    bool is_output_editable;
    bool strips_args;
    bool is_split;
    char *value;

    pl_type_choice types;
    pl_delta_choices delta;
    char **dropped_labels;
    size_t dropped_label_count;
    bool annotates;
    double tolerance;

    char *heap;                           /* behind trace.heap */
    pl_wish *wishes;                      /* behind settings.wishes */
    pl_workspace *reference;              /* behind settings.reference */
    struct pl_expectations *expectations; /* behind settings.expectations */
    char error[PL_ERROR_TEXT_SIZE];
};

extern const proflint_options pl_default_options;

/* For proflint_options_free(). */
void pl_free_reference(proflint_options *options);
void pl_free_expectations(proflint_options *options);
void pl_free_label_keys(proflint_options *options);
void pl_free_type_names(proflint_options *options);

#endif
