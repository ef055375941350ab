/* Pyroscope's /ingest, where the parameter `format` and the content type say what the body is. */
#include "base/utf8.h"
#include "proto/foreign.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"
#include "proto/upload/name.h"
#include "proto/upload/request.h"
#include "proto/upload/type_config.h"
#include "wrap/lines.h"
#include "wrap/query.h"

#define PROFILE "profile"
#define PREVIOUS "prev_profile"
#define CONFIG "sample_type_config"
#define NO_SPY "unknown"

/* ---- The target ---- */

static void read_target(pl_request *request, pl_item *item)
{
    pl_arena *arena = request->arena;
    pl_upload *upload = &item->upload;
    pl_str target = request->head.target;
    pl_str name = pl_query_value(target, "name");
    if (!name.data && (name = pl_loose_query_value(target, "name")).data)
        request->faults[PL_REQUEST_UNESCAPED_NAME] =
            "the parameter name has a ; or % that is not escaped";
    if (!pl_read_name(pl_unescape_query(name, arena), upload, arena))
        request->faults[PL_REQUEST_UNCLOSED_NAME] = "the parameter name lacks its closing brace";
    upload->is_labelled = true;
    upload->spy = pl_unescape_query(pl_query_value(target, "spyName"), arena);
    upload->spy = upload->spy.size > 0 ? upload->spy : pl_str_of(NO_SPY);
    upload->is_from_dotnet = pl_str_is(upload->spy, "dotnetspy");

    pl_str service = pl_label_value(upload, PL_SERVICE_LABEL);
    service = service.size > 0 ? service : pl_label_value(upload, PL_METRIC_LABEL);
    item->service = pl_printable_service(service.size > 0 ? service : upload->application, arena);
}

/* ---- The form ---- */

static bool is_binary_profile(pl_str bytes)
{
    return bytes.size > 0 && !pl_looks_like_text(bytes) &&
           (pl_is_pprof(bytes) || pl_is_otlp(bytes));
}

/* The first part of that name that is a file, or else the first at all; or NULL. */
static pl_form_part *find_part(const pl_form *form, const char *name)
{
    pl_form_part *found = NULL;
    for (size_t i = 0; i < form->parts.count; i++) {
        pl_form_part *part = &form->parts.items[i];
        if (pl_str_is(part->name, name) && (!found || (part->is_file && !found->is_file)))
            found = part;
    }
    return found;
}

/* The one part that could be the profile, whatever its name; NULL if there are none or several. */
static pl_form_part *find_misnamed(const pl_request *request)
{
    pl_form_part *found = NULL;
    for (size_t i = 0; i < request->form.parts.count; i++) {
        pl_form_part *part = &request->form.parts.items[i];
        if (pl_str_is(part->name, PREVIOUS) || pl_str_is(part->name, CONFIG) ||
            !(pl_wrapper_of(part->content) || is_binary_profile(part->content)))
            continue;
        if (found)
            return NULL;
        found = part;
    }
    const pl_wrapper *outermost;
    size_t count;
    return found && is_binary_profile(
                        pl_unpack_all(request, found->content, &outermost, &count).content)
               ? found
               : NULL;
}

static void read_profile_part(pl_request *request, pl_item *item)
{
    const char **faults = request->faults;
    pl_form_part *part = find_part(&request->form, PROFILE);
    if (!part && (part = find_misnamed(request)))
        faults[PL_FORM_MISNAMED_PROFILE] =
            part->name.size == 0
                ? "the profile's part has no Content-Disposition that gives a name"
                : pl_format(request->arena,
                            "the profile is in the part \"%s\", not in \"" PROFILE "\"",
                            pl_excerpt(request->arena, part->name));
    else if (!part)
        faults[PL_REQUEST_NO_PROFILE] = "the form has no part \"" PROFILE "\"";
    else if (!part->is_file && part->content.size > 0)
        faults[PL_FORM_PROFILE_NO_FILE] = "the part \"" PROFILE "\" has no file name";
    request->profile_part = part;
    if (!part)
        return;
    item->upload.profile = part->content;
    /* The one transfer encoding that Go takes off. */
    item->is_opaque = pl_is_in_any_case(pl_header_value(part->headers, "content-transfer-encoding"),
                                        "quoted-printable");

    for (size_t i = 0; i < request->form.parts.count; i++) {
        const pl_form_part *other = &request->form.parts.items[i];
        if (pl_str_is(other->name, PROFILE) && other->content.size > 0 &&
            !pl_str_equal(other->content, part->content))
            faults[PL_FORM_SECOND_PROFILE] = "the form has more than one part \"" PROFILE "\"";
    }
}

/* One that is no file is not read. That matters only for its display names, since they are all
 * that Pyroscope takes from it. */
static void read_config_part(pl_request *request, pl_item *item)
{
    pl_form_part *part = find_part(&request->form, CONFIG);
    if (!part || part->content.size == 0)
        return;
    const char *fault = pl_type_config_fault(part->content, request->arena);
    request->config_part = part;
    item->config = fault ? (pl_str){0} : part->content;
    if (part->is_file)
        request->faults[PL_FORM_BAD_CONFIG] = fault;
    else if (pl_str_contains(item->config, "\"display-name\""))
        request->faults[PL_FORM_CONFIG_NO_FILE] = "the part \"" CONFIG "\" has no file name";
    item->upload.is_from_dotnet |= part->is_file && pl_str_is(item->upload.spy, NO_SPY) &&
                                   pl_configures_type(item->config, PL_DOTNET_TYPE, request->arena);
}

static void read_parts(pl_request *request, pl_item *item)
{
    request->faults[PL_REQUEST_MALFORMED] = request->form.fault;
    if (request->form.fault)
        return;
    read_profile_part(request, item);
    read_config_part(request, item);
    const pl_form_part *previous = find_part(&request->form, PREVIOUS);
    if (previous && previous->is_file && previous->content.size > 0)
        request->faults[PL_FORM_PREVIOUS_PROFILE] = "the form has a part \"" PREVIOUS "\"";
}

/* Returns false if `text` is no form. Under format=pprof it must start as one does. */
static bool find_form(pl_request *request, pl_str text, bool is_typed, bool says_pprof)
{
    pl_str declared = is_typed ? pl_declared_boundary(request->head.content_type) : (pl_str){0};
    pl_str apparent = pl_apparent_boundary(text);
    if (says_pprof && apparent.size == 0)
        return false;
    request->form = pl_read_form(text, declared, request->arena);
    if (request->form.boundary.size > 0)
        return true;
    request->form = pl_read_form(text, apparent, request->arena);
    /* Folded text could start so, but has no parts with names. */
    if (request->form.parts.count == 0 || request->form.parts.items[0].name.size == 0) {
        request->form = (pl_form){0};
        return false;
    }
    request->faults[PL_FORM_UNDECLARED] =
        is_typed ? "the content type does not give the form's boundary"
                 : "the body is a form, and the content type is not multipart/form-data";
    return true;
}

void pl_read_ingest(pl_request *request)
{
    const char **faults = request->faults;
    pl_item *item = pl_add_item(request);
    read_target(request, item);
    bool says_pprof = pl_unescapes_to(pl_query_value(request->head.target, "format"), "pprof");
    bool is_typed = pl_str_contains(request->head.content_type, "multipart/form-data");

    /* The usual raw upload is unpacked only once, by its check. */
    const pl_wrapper *outermost = NULL;
    size_t layers = 0;
    pl_str text = says_pprof && !is_typed
                      ? request->body
                      : pl_unpack_all(request, request->body, &outermost, &layers).content;
    if (find_form(request, text, is_typed, says_pprof)) {
        request->message = text;
        if (says_pprof)
            faults[PL_FORM_WITH_FORMAT] = "the body is a form, and the target says format=pprof";
        if (outermost)
            faults[PL_FORM_COMPRESSED] =
                pl_format(request->arena, "the form is compressed with %s", outermost->name);
        read_parts(request, item);
    } else if (says_pprof || is_binary_profile(text)) {
        item->upload.profile = request->body;
        if (!says_pprof)
            faults[PL_REQUEST_NO_FORMAT] =
                "the body is a profile in protobuf, and the target does not say format=pprof";
    } else if (is_typed) {
        faults[PL_REQUEST_MALFORMED] = "the content type says form, and the body is none";
    } else {
        item->is_opaque = true;
        item->upload = (pl_upload){PROFLINT_ROUTE_INGEST, .faults = faults};
        memset(request->faults, 0, sizeof request->faults);
    }
}

/* ---- Writing ---- */

static pl_form mended_form(const pl_request *request, const pl_item *item, pl_arena *arena)
{
    pl_form form = request->form;
    memset(&form.parts, 0, sizeof form.parts);
    for (size_t i = 0; i < request->form.parts.count; i++) {
        const pl_form_part *old = &request->form.parts.items[i];
        pl_form_part part = *old;
        if (old == request->profile_part) {
            part.content = item->is_left_out ? (pl_str){0} : item->upload.profile;
            if (pl_is_mended(request, PL_FORM_MISNAMED_PROFILE) ||
                pl_is_mended(request, PL_FORM_PROFILE_NO_FILE))
                pl_make_file_part(&part, PROFILE, form.newline, arena);
        } else if (pl_str_is(old->name, CONFIG) && pl_is_mended(request, PL_FORM_BAD_CONFIG)) {
            continue;
        } else if (old == request->config_part && item->config.size > 0) {
            part.content = item->config;
            if (pl_is_mended(request, PL_FORM_CONFIG_NO_FILE))
                pl_make_file_part(&part, CONFIG, form.newline, arena);
        }
        PL_PUSH(arena, form.parts) = part;
    }
    return form;
}

static void write_body(const pl_request *request, pl_written_request *out, pl_arena *arena)
{
    const pl_fault_set of_parts =
        PL_FAULT_BIT(PL_FORM_MISNAMED_PROFILE) | PL_FAULT_BIT(PL_FORM_PROFILE_NO_FILE) |
        PL_FAULT_BIT(PL_FORM_CONFIG_NO_FILE) | PL_FAULT_BIT(PL_FORM_BAD_CONFIG);
    const pl_item *item = request->items.items;
    pl_form form = request->form;
    if (item->is_changed || item->is_left_out || (request->mended & of_parts)) {
        if (form.boundary.size > 0) {
            form = mended_form(request, item, arena);
            out->body = pl_write_form(&form, arena);
        } else {
            out->body = item->is_left_out ? (pl_str){0} : item->upload.profile;
        }
    } else if (pl_is_mended(request, PL_FORM_COMPRESSED)) {
        out->body = request->message;
    }
    if (pl_is_mended(request, PL_FORM_UNDECLARED) ||
        !pl_str_equal(form.boundary, request->form.boundary))
        out->head.content_type = pl_type_of_form(form.boundary, arena);
}

pl_written_request pl_write_ingest(const pl_request *request, pl_arena *arena)
{
    const pl_upload *upload = &request->items.items->upload;
    pl_written_request out = {request->head, request->body};
    pl_str *target = &out.head.target;
    if (upload->are_labels_changed || pl_is_mended(request, PL_REQUEST_UNESCAPED_NAME))
        *target = pl_with_parameter(*target, "name", pl_write_name(upload, arena), arena);
    if (pl_is_mended(request, PL_REQUEST_NO_FORMAT))
        *target = pl_with_parameter(*target, "format", pl_str_of("pprof"), arena);
    if (pl_is_mended(request, PL_FORM_WITH_FORMAT))
        *target = pl_with_parameter(*target, "format", (pl_str){0}, arena);

    write_body(request, &out, arena);
    /* Pyroscope ignores the header, but a proxy in between might not. */
    if (out.body.data != request->body.data && request->routing.compression &&
        request->routing.compression != pl_wrapper_of(out.body))
        out.head.encoding = (pl_str){0};
    return out;
}
