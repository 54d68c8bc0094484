#include "page.h"

#include "files/folders.h"
#include "page_source.h"
#include "text/escape.h"
#include "verdicts.h"

/* For the tags around the replays, and for excuses. */
enum {
    RESERVE = 128 * 1024
};

bool page_open(struct page *page, const struct page_request *request, struct error *error)
{
    *page = (struct page){.request = request};
    if (!staged_document_open(&page->file, request->path, error))
        return false;

    buffer_add_text(&page->text, (const char *)page_before_data);
    return true;
}

size_t page_room(const struct page *page)
{
    size_t taken = page->text.size + strlen((const char *)page_after_data) + RESERVE;
    return taken < PAGE_LIMIT ? PAGE_LIMIT - taken : 0;
}

/* The JSON writer escapes `<`, so nothing in the data can end the element. */
static void begin_data(struct page *page, const char *kind, size_t place)
{
    buffer_print(&page->text, "<script type=\"application/json\" id=\"%s-%zu\">", kind, place);
}

static void end_data(struct page *page)
{
    buffer_add_text(&page->text, "</script>\n");
}

void page_add_verdicts(struct page *page, const struct results *results, struct report_style style,
                       bool judged)
{
    begin_data(page, "verdicts", 0);
    verdicts_write(&page->text, results, style, judged, MOST_VERDICT_BYTES);
    end_data(page);
}

static void add_operand(struct buffer *command, const char *path)
{
    buffer_add_text(command, path[0] == '-' ? "./" : "");
    escape_shell(command, path);
    buffer_add_char(command, ' ');
}

static char *command_for(const struct page_request *request, const struct page_model *model)
{
    struct buffer command = {0};
    buffer_print(&command, "retick %s ", request->command);
    add_operand(&command, model->job->entry->path);
    if (model->compare_inputs)
        add_operand(&command, model->job->suite->entries[1].path);
    buffer_add_text(&command, request->options);
    return buffer_text(&command);
}

bool page_add_replay(struct page *page, size_t place, const struct page_model *model, size_t room,
                     struct coverage *coverage, struct error *error)
{
    char *command = command_for(page->request, model);
    struct page_model completed = *model;
    completed.frames = page->request->has_frames ? &page->request->frames : NULL;
    completed.command = command;

    size_t before = page->text.size;
    begin_data(page, "replay", place);
    bool written = page_model_write(&page->text, &completed, room, coverage, error);
    if (written)
        end_data(page);
    else
        page->text.size = before;
    free(command);
    return written;
}

void page_add_excuse(struct page *page, size_t place, const char *reason)
{
    begin_data(page, "excuse", place);
    write_text(&(struct json_writer){.out = &page->text}, NULL, reason);
    end_data(page);
}

bool page_finish(struct page *page, struct error *error)
{
    buffer_add_text(&page->text, (const char *)page_after_data);
    return staged_file_write(&page->file, page->text.data, page->text.size, error) &&
           staged_file_publish(&page->file, error);
}

void page_close(struct page *page)
{
    staged_file_close(&page->file);
    buffer_free(&page->text);
}
