#include "cli/commands/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/paths.h"

/* The length of a name without .json, a profile's suffix, or what may follow either. */
static size_t stem_length(const char *name)
{
    const char *json = strstr(name + folder_length(name), ".json");
    return json ? (size_t)(json - name) : length_without_suffix(name);
}

/* A repair keeps any suffix, and a part's name goes before it. */
static size_t repaired_stem_length(const char *name)
{
    size_t length = stem_length(name);
    const char *dot = strrchr(name + folder_length(name), '.');
    return name[length] || !dot ? length : (size_t)(dot - name);
}

static const char *suffix_of_format(const char *format)
{
    return strcmp(format, "pprof") == 0       ? ".pb.gz"
           : strcmp(format, "otlp") == 0      ? ".otlp"
           : strcmp(format, "otlp-json") == 0 ? ".otlp.json"
           : strcmp(format, "json") == 0      ? ".json"
                                              : ".trace.json";
}

static char *destination_of(const arguments *parsed, const input *in, const transfer *made,
                            const char *part_name)
{
    if (!parsed->out_dir)
        return copy_text(parsed->output ? parsed->output : in->path);
    const char *name = is_standard_stream(in->path) ? "profile" : in->relative;
    const char *format = parsed->to ? parsed->to : made->becomes_pprof ? "pprof" : made->stands_for;
    size_t length = format ? stem_length(name) : repaired_stem_length(name);
    char *relative =
        format_text("%.*s%s%s%s", (int)length, name, part_name ? "." : "",
                    part_name ? part_name : "", format ? suffix_of_format(format) : name + length);
    char *path = join_path(parsed->out_dir, relative);
    free(relative);
    return path;
}

char *describe_destination(const arguments *parsed, const input *in, const transfer *made)
{
    return destination_of(parsed, in, made, made->part_count == 1 ? made->parts[0].name : "*");
}

/* Whether a canonical path is an input, or lies where a walk would come upon it. */
static bool is_among_inputs(const store *target, const char *place)
{
    char *path = copy_text(place);
    bool is_found = false;
    while (!(is_found = has_path(&target->inputs, path)) && strcmp(path, "/") != 0) {
        size_t length = folder_length(path);
        if (path[length] == '.' || strcmp(path, target->out_dir) == 0 ||
            is_excluded(&target->parsed->settings, path))
            break;
        path[length > 1 ? length - 1 : length] = '\0';
    }
    free(path);
    return is_found;
}

static void add_place(path_set *set, const char *path)
{
    char *place = canonical_path(path);
    add_path(set, place);
    free(place);
}

/* An input that comes later must not be overwritten either, so this takes a walk of its own. */
static void find_inputs(store *target)
{
    const arguments *parsed = target->parsed;
    for (size_t i = 0; i < parsed->operand_count; i++)
        if (!is_standard_stream(parsed->operands[i]))
            add_place(&target->inputs, parsed->operands[i]);

    walk survey = start_walk(parsed);
    for (input found; next_input(&survey, &found); free(found.path))
        if (found.is_link)
            add_place(&target->inputs, found.path);
    end_walk(&survey);
}

exit_code open_store(store *target, const arguments *parsed)
{
    *target = (store){.parsed = parsed};
    if (!parsed->out_dir || parsed->is_dry_run)
        return EXIT_CLEAN;
    find_inputs(target);
    target->out_dir = canonical_path(parsed->out_dir);
    return has_path(&target->inputs, target->out_dir)
               ? complain("--out-dir %s is among the inputs, which outputs would replace; name "
                          "another folder%s",
                          parsed->out_dir, parsed->to ? "" : ", or use --in-place")
               : EXIT_CLEAN;
}

static exit_code check_destination(const store *target, const input *in, const char *destination)
{
    char *place = canonical_path(destination);
    exit_code code = EXIT_CLEAN;
    if (has_path(&target->outputs, place))
        code = complain("%s is not written: an earlier input has gone to %s; to keep them apart, "
                        "name a folder that holds both",
                        in->path, destination);
    else if (is_among_inputs(target, place))
        code = complain("%s is not written: %s is among the inputs", in->path, destination);
    free(place);
    return code;
}

static exit_code write_part(store *target, const char *destination, content bytes)
{
    const arguments *parsed = target->parsed;
    if ((parsed->out_dir && !make_parent_folders(destination)) ||
        !write_file(destination, bytes, parsed->is_in_place)) {
        target->is_disk_full = errno == ENOSPC || errno == EDQUOT;
        return complain_of_writing(destination, errno);
    }
    if (parsed->out_dir)
        add_place(&target->outputs, destination);
    return EXIT_CLEAN;
}

exit_code store_outputs(store *target, const input *in, const transfer *made)
{
    const arguments *parsed = target->parsed;
    if (parsed->is_in_place && !made->is_changed)
        return EXIT_CLEAN;
    if (parsed->is_in_place && made->stands_for)
        return complain("%s is not replaced: its repair is no JSON; use -o or --out-dir", in->path);
    if (parsed->is_in_place && made->becomes_pprof)
        return complain(
            "%s is not replaced: its repair is a pprof, which holds less; use -o or --out-dir",
            in->path);

    exit_code code = EXIT_CLEAN;
    for (size_t i = 0; parsed->out_dir && i < made->part_count && !code; i++) {
        char *destination = destination_of(parsed, in, made, made->parts[i].name);
        code = check_destination(target, in, destination);
        free(destination);
    }
    for (size_t i = 0; i < made->part_count && !code; i++) {
        char *destination = destination_of(parsed, in, made, made->parts[i].name);
        code = write_part(target, destination, content_of_part(made, i));
        free(destination);
    }
    return code;
}

void close_store(store *target)
{
    free(target->out_dir);
    free_path_set(&target->inputs);
    free_path_set(&target->outputs);
}
