#include "changeset.h"

#include <assert.h>
#include <sys/stat.h>

#include "core/buffer.h"
#include "files/staged_file.h"
#include "replay/git.h"

/* A file as one of the two commits has it. */
struct version {
    char *path;
    unsigned long mode; /* 0 if it lacks the file */
    char *blob;

    /* Once it has been read: where each line begins, and then where the last one ends. */
    char *content;
    size_t *starts;
    size_t start_count;
};

struct changed_file {
    struct version old, new;
    bool has_lines; /* its content changes by hunks of lines */
};

static bool read_content(struct version *version, struct error *error)
{
    if (version->content)
        return true;

    size_t size = 0;
    version->content = S_ISREG(version->mode) ? GIT_WITH((struct git_call){.size = &size}, error,
                                                         "cat-file", "blob", version->blob)
                                              : copy_text("");
    for (size_t at = 0; version->content && at <= size; at++) {
        if (at == 0 || at == size || version->content[at - 1] == '\n')
            *APPEND(version->starts, version->start_count) = at;
    }
    return version->content != NULL;
}

static size_t line_count(const struct version *version)
{
    return version->start_count - 1;
}

/* "-12,3" or "+12". Where there are no lines, git gives the one before. */
static struct line_range read_range(char **at)
{
    struct line_range range = {strtoul(*at + strspn(*at, "@ -+"), at, 10), 1};
    if (**at == ',')
        range.count = strtoul(*at + 1, at, 10);
    range.start -= range.count > 0;
    return range;
}

static bool read_lines(struct changeset *changeset, struct changed_file *file, struct error *error)
{
    char *diff =
        GIT(error, "diff", "--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff",
            "--no-textconv", "--histogram", file->old.blob, file->new.blob, "--");
    for (char *at = diff; at && (at = strstr(at, "\n@@ -"));) {
        struct hunk *hunk = APPEND(changeset->hunks, changeset->count);
        at++;
        hunk->file = (size_t)(file - changeset->files);
        hunk->old = read_range(&at);
        hunk->new = read_range(&at);
        file->has_lines = true;
    }
    return git_done(diff);
}

static char *next_word(char **at, const char *ends)
{
    size_t length = strcspn(*at, ends);
    char *word = copy_span(*at, length);
    *at += length + 1;
    return word;
}

/* ":MODE MODE BLOB BLOB STATUS", a NUL, and one path or for a rename two, each with a NUL. */
static bool read_file(struct changeset *changeset, char **at, struct error *error)
{
    struct changed_file *file = APPEND(changeset->files, changeset->file_count);
    file->old.mode = strtoul(*at + 1, at, 8);
    file->new.mode = strtoul(*at, at, 8);
    ++*at;
    file->old.blob = next_word(at, " ");
    file->new.blob = next_word(at, " ");
    bool is_renamed = **at == 'R';
    *at += strlen(*at) + 1;
    file->old.path = next_word(at, "");
    file->new.path = is_renamed ? next_word(at, "") : copy_text(file->old.path);

    if (S_ISREG(file->old.mode) && S_ISREG(file->new.mode) && !read_lines(changeset, file, error))
        return false;
    if (is_renamed || !file->has_lines || file->old.mode != file->new.mode)
        *APPEND(changeset->hunks, changeset->count) =
            (struct hunk){changeset->file_count - 1, .is_whole = true};
    return true;
}

bool changeset_read(struct changeset *changeset, const struct builder *builder, const char *base,
                    const char *changed, struct error *error)
{
    *changeset = (struct changeset){.builder = builder, .base = base};
    size_t size = 0;
    char *list = GIT_WITH((struct git_call){.size = &size}, error, "diff-tree", "-r", "-z", "--raw",
                          "--find-renames", base, changed, "--");
    bool good = list != NULL;
    for (char *at = list; good && at < list + size;)
        good = read_file(changeset, &at, error);
    free(list);
    return good;
}

static void version_free(struct version *version)
{
    free(version->path);
    free(version->blob);
    free(version->content);
    free(version->starts);
}

void changeset_free(struct changeset *changeset)
{
    for (size_t i = 0; i < changeset->file_count; i++) {
        version_free(&changeset->files[i].old);
        version_free(&changeset->files[i].new);
    }
    free(changeset->files);
    free(changeset->hunks);
    *changeset = (struct changeset){0};
}

static void add_lines(struct buffer *out, const struct version *version, size_t from, size_t to)
{
    assert(from <= to && to <= line_count(version));
    buffer_add(out, version->content + version->starts[from],
               version->starts[to] - version->starts[from]);
}

/* Stores the file with the chosen ones of its hunks, and returns the blob's name. */
static char *mix_lines(struct changeset *changeset, size_t first, size_t end, const bool *chosen,
                       struct error *error)
{
    struct changed_file *file = &changeset->files[changeset->hunks[first].file];
    if (!read_content(&file->old, error) || !read_content(&file->new, error))
        return NULL;

    struct buffer content = {0};
    size_t done = 0;
    for (const struct hunk *hunk = changeset->hunks + first; hunk < changeset->hunks + end;
         hunk++) {
        if (chosen[hunk - changeset->hunks] && !hunk->is_whole) {
            add_lines(&content, &file->old, done, hunk->old.start);
            add_lines(&content, &file->new, hunk->new.start, hunk->new.start + hunk->new.count);
            done = hunk->old.start + hunk->old.count;
        }
    }
    add_lines(&content, &file->old, done, line_count(&file->old));

    char *path = builder_scratch(changeset->builder, "blob");
    char *blob = replace_file(path, content.data, content.size, error)
                     ? GIT(error, "hash-object", "-w", "--no-filters", "--", path)
                     : NULL;
    free(path);
    buffer_free(&content);
    return blob;
}

/* For `git update-index`, to which the mode 0 means that the file goes. */
static void add_entry(struct buffer *entries, unsigned long mode, const char *blob,
                      const char *path)
{
    buffer_print(entries, "%lo %s\t%s", mode, blob, path);
    buffer_add_char(entries, '\0');
}

/* The hunks from `first` to before `end` are those of one file. */
static bool change_file(struct changeset *changeset, size_t first, size_t end, const bool *chosen,
                        struct buffer *entries, struct error *error)
{
    const struct changed_file *file = &changeset->files[changeset->hunks[first].file];
    if (!memchr(chosen + first, true, end - first))
        return true;

    bool takes_whole = changeset->hunks[end - 1].is_whole && chosen[end - 1];
    const struct version *version = takes_whole ? &file->new : &file->old;
    char *blob = file->has_lines ? mix_lines(changeset, first, end, chosen, error)
                                 : copy_text(version->blob);
    if (blob) {
        add_entry(entries, 0, blob, file->old.path);
        add_entry(entries, version->mode, blob, version->path);
    }
    return git_done(blob);
}

char *changeset_commit(struct changeset *changeset, const bool *chosen, struct error *error)
{
    struct buffer entries = {0};
    bool good = true;
    for (size_t first = 0, end = 0; good && first < changeset->count; first = end) {
        while (end < changeset->count && changeset->hunks[end].file == changeset->hunks[first].file)
            end++;
        good = change_file(changeset, first, end, chosen, &entries, error);
    }

    char *index = builder_scratch(changeset->builder, "index");
    char *input = builder_scratch(changeset->builder, "entries");
    struct git_call call = {.index = index, .input = input};
    good = good && replace_file(input, entries.data, entries.size, error) &&
           git_done(GIT_WITH(call, error, "read-tree", changeset->base)) &&
           git_done(GIT_WITH(call, error, "update-index", "-z", "--index-info"));
    char *commit = good ? git_commit_index(index, changeset->base, "Some hunks", error) : NULL;
    free(input);
    free(index);
    buffer_free(&entries);
    return commit;
}

void changeset_refine(struct changeset *changeset, const bool *chosen)
{
    struct hunk *hunks = NULL;
    size_t count = 0;
    for (size_t i = 0; i < changeset->count; i++) {
        const struct hunk *hunk = &changeset->hunks[i];
        bool splits = !hunk->is_whole && hunk->old.count == hunk->new.count;
        if (chosen[i] && !splits)
            *APPEND(hunks, count) = *hunk;
        for (size_t line = 0; chosen[i] && splits && line < hunk->old.count; line++) {
            *APPEND(hunks, count) = (struct hunk){hunk->file, .old = {hunk->old.start + line, 1},
                                                  .new = {hunk->new.start + line, 1}};
        }
    }
    free(changeset->hunks);
    changeset->hunks = hunks;
    changeset->count = count;
}

static void quote_lines(struct buffer *out, char sign, const struct version *version,
                        struct line_range range)
{
    for (size_t line = range.start; line < range.start + range.count; line++) {
        buffer_add_char(out, sign);
        add_lines(out, version, line, line + 1);
        if (out->data[out->size - 1] != '\n')
            buffer_add_text(out, "\n\\ No newline at end of file\n");
    }
}

static bool is_text(const struct version *version)
{
    size_t size = version->starts[line_count(version)];
    return size > 0 && strlen(version->content) == size;
}

static const char *what_happened(const struct changed_file *file)
{
    if (!file->old.mode || !file->new.mode)
        return file->old.mode ? "is removed" : "is added";
    if (strcmp(file->old.path, file->new.path) != 0)
        return "is moved";
    if (file->has_lines || strcmp(file->old.blob, file->new.blob) == 0)
        return "gets another mode";
    return "is changed, and is not text";
}

static char *label(const char *side, const struct version *version)
{
    return version->mode ? format_text("%s/%s", side, version->path) : copy_text("/dev/null");
}

static size_t first_line(struct line_range range)
{
    return range.start + (range.count > 0);
}

bool changeset_describe(struct changeset *changeset, size_t place, struct hunk_text *text,
                        struct error *error)
{
    struct hunk hunk = changeset->hunks[place];
    struct changed_file *file = &changeset->files[hunk.file];
    *text = (struct hunk_text){0};
    if (!read_content(&file->old, error) || !read_content(&file->new, error))
        return false;

    if (!file->old.mode && is_text(&file->new))
        hunk = (struct hunk){.new.count = line_count(&file->new)};
    if (!file->new.mode && is_text(&file->old))
        hunk = (struct hunk){.old.count = line_count(&file->old)};

    struct buffer heading = {0}, lines = {0};
    if (hunk.is_whole)
        buffer_print(&lines, "(the file %s)\n", what_happened(file));
    else
        buffer_print(&heading, "@@ -%zu,%zu +%zu,%zu @@\n", first_line(hunk.old), hunk.old.count,
                     first_line(hunk.new), hunk.new.count);
    quote_lines(&lines, '-', &file->old, hunk.old);
    quote_lines(&lines, '+', &file->new, hunk.new);

    *text = (struct hunk_text){
        .file = copy_text(file->new.path),
        .line = hunk.new.start + 1,
        .old_label = label("a", &file->old),
        .new_label = label("b", &file->new),
        .heading = buffer_text(&heading),
        .text = buffer_text(&lines),
    };
    return true;
}

void hunk_text_free(struct hunk_text *text)
{
    free(text->file);
    free(text->old_label);
    free(text->new_label);
    free(text->heading);
    free(text->text);
}
