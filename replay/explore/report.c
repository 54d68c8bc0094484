#include "report.h"

#include <inttypes.h>

#include "replay/report/summary.h"
#include "text/escape.h"

void write_exploration(struct json_writer *json, const struct exploration *exploration)
{
    const struct results *findings = &exploration->findings;
    write_text(json, "verdict", verdict_name(results_verdict(findings)));
    if (findings->message)
        write_text(json, "message", findings->message);
    write_natural(json, "runs", exploration->runs);
    write_natural(json, "frames", exploration->frames);

    write_array(json, "traces");
    for (size_t i = 0; i < findings->count; i++) {
        write_object(json, NULL);
        write_natural(json, "seed", exploration->seeds[i]);
        write_outcome(json, &findings->outcomes[i]);
        write_end(json);
    }
    write_end(json);
    write_groups(json, findings);
}

void report_exploration(struct buffer *out, struct report_style style,
                        const struct exploration *exploration)
{
    const struct results *findings = &exploration->findings;
    for (size_t i = 0; i < findings->count; i++)
        report_outcome(out, style, &findings->outcomes[i]);

    buffer_print(out, "%s%" PRIu64 " run%s, %" PRIu64 " frames: %zu went wrong\n",
                 findings->count ? "\n" : "", exploration->runs, exploration->runs == 1 ? "" : "s",
                 exploration->frames, findings->count);
    report_groups(out, style, findings);
}

static void report_ends(struct buffer *out, const struct guided_request *request,
                        const struct guided_result *result)
{
    const struct wishes *wishes = &request->wishes;
    if (result->goal_path)
        print_plain(out, "  goal   met at frame %" PRIu64 " of %s", result->goal_frame,
                    result->goal_path);
    else if (wishes->goal)
        print_plain(out, "  goal   not met: %s", wishes->goal);
    buffer_add_text(out, wishes->goal ? "\n" : "");

    for (size_t i = 0; result->best_path && i < wishes->aim_count; i++)
        print_plain(out, "%s%s = %.9g", i ? ", " : "  best   ", wishes->aims[i].path,
                    score_value(wishes, &result->best, i));
    if (result->best_path) {
        print_plain(out, ", at frame %" PRIu64 " of %s", result->best_frame, result->best_path);
        buffer_add_char(out, '\n');
    }

    if (request->keep_new)
        buffer_print(out, "  new    %zu reached, by %zu trace%s\n", result->new_features,
                     result->new_paths.count, result->new_paths.count == 1 ? "" : "s");
}

void report_guided(struct buffer *out, struct report_style style,
                   const struct guided_request *request, const struct guided_result *result)
{
    report_exploration(out, style, &result->exploration);
    buffer_print(out, "  took   %.1f s, going back by %s", result->seconds, result->returned_by);
    if (result->taken_up > 0)
        buffer_print(out, ", and on from %zu traces in the folder", result->taken_up);

    buffer_print(out, "\n  cells  %zu", result->cells);
    for (size_t i = 0; i < result->axes.count; i++)
        print_plain(out, "%s%s", i ? " " : ", by ", result->axes.items[i]);
    buffer_add_char(out, '\n');
    report_ends(out, request, result);
    report_notes(out, "  ", &result->exploration.findings.notes);
}

void write_guided(struct json_writer *json, const struct guided_request *request,
                  const struct guided_result *result)
{
    write_exploration(json, &result->exploration);
    write_double(json, "seconds", result->seconds);
    write_text(json, "returned_by", result->returned_by);
    write_natural(json, "taken_up", result->taken_up);
    write_natural(json, "cells", result->cells);
    write_texts(json, "cell", &result->axes);

    if (request->wishes.goal) {
        write_object(json, "goal");
        write_bool(json, "met", result->goal_path != NULL);
        write_text(json, "path", result->goal_path);
        if (result->goal_path)
            write_natural(json, "frame", result->goal_frame);
        write_end(json);
    }
    if (result->best_path) {
        write_object(json, "best");
        write_text(json, "path", result->best_path);
        write_natural(json, "frame", result->best_frame);
        write_array(json, "values");
        for (size_t i = 0; i < request->wishes.aim_count; i++)
            write_double(json, NULL, score_value(&request->wishes, &result->best, i));
        write_end(json);
        write_end(json);
    }
    if (request->keep_new)
        write_texts(json, "new", &result->new_paths);
    write_texts(json, "notes", &result->exploration.findings.notes);
}
