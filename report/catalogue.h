/* The rules' descriptors as a list, an explanation and a reference. */
#ifndef PL_REPORT_CATALOGUE_H
#define PL_REPORT_CATALOGUE_H

#include "base/buffer.h"
#include "validate/rule.h"

void pl_render_rule_list(pl_buffer *out, pl_catalogue catalogue, bool color);
void pl_render_rules_json(pl_buffer *out, pl_catalogue catalogue);
void pl_render_rules_markdown(pl_buffer *out, pl_catalogue catalogue);
void pl_render_explanation(pl_buffer *out, const pl_rule *rule, bool color);

/* A rule's entry in the reference, without its heading. */
void pl_render_rule_markdown(pl_buffer *out, const pl_rule *rule);

proflint_severity pl_gravest_severity(const pl_rule *rule);

#endif
