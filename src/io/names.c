#include "io/names.h"

#include <stdlib.h>
#include <string.h>

#include "io/output.h"
#include "io/text.h"

qd_status qd_names_add(qd_context *context, qd_names *self, const char *name)
{
    const size_t count = (size_t)self->count;
    if ((count & (count - 1)) == 0) { /* the room doubles at each power of two */
        char **grown = reallocarray(self->names, count ? 2 * count : 1, sizeof *grown);
        if (!grown)
            return qd_out_of_memory(context);
        self->names = grown;
    }
    self->names[count] = strdup(name);
    if (!self->names[count])
        return qd_out_of_memory(context);
    self->count++;
    return QD_OK;
}

void qd_names_free(qd_names *self)
{
    for (int i = 0; i < self->count; i++)
        free(self->names[i]);
    free(self->names);
    *self = (qd_names){0};
}

int qd_names_find(const qd_names *self, const char *name)
{
    for (int i = 0; i < self->count; i++)
        if (strcmp(self->names[i], name) == 0)
            return i;
    return -1;
}

bool qd_fits_a_line(const char *name)
{
    return !strpbrk(name, "\r\n") && !strchr(" \t", name[0]) &&
           !strchr(" \t", name[strlen(name) - 1]);
}

static qd_status read_file_by_lines(qd_context *context, const char *path, qd_line_fn take,
                                    void *user)
{
    FILE *stream;
    QD_TRY(qd_open_unpacked(context, path, &stream));
    return qd_close_unpacked(context, path, stream, qd_read_lines(context, stream, take, user));
}

typedef struct name_reader {
    qd_names *names;
    int wanted;
    int line; /* of the last name, or of the first that is too many */
} name_reader;

static qd_status take_name(const qd_text_line *line, void *user)
{
    name_reader *self = user;
    if (self->names->count <= self->wanted)
        self->line = line->number;
    return qd_names_add(line->context, self->names, line->text);
}

qd_status qd_names_load(qd_context *context, const char *path, int count, qd_names *self)
{
    name_reader reader = {self, count};
    QD_TRY(read_file_by_lines(context, path, take_name, &reader));
    if (self->count == count)
        return QD_OK;
    return qd_name_file(context, path,
                        qd_fail(context, QD_ERROR_FORMAT,
                                "the list has %d names, and the matrix has %d items; line %d is %s",
                                self->count, count, reader.line,
                                self->count < count ? "the last" : "the first too many"));
}

static qd_status write_names(qd_context *context, FILE *stream, const void *content)
{
    (void)context;
    const qd_names *self = content;
    for (int i = 0; i < self->count; i++)
        fprintf(stream, "%s\n", self->names[i]);
    return QD_OK;
}

qd_status qd_names_save(qd_context *context, const char *path, const qd_names *self)
{
    return qd_write_file(context, path, write_names, self);
}

/* The two sides of the lines. */
typedef struct class_reader {
    qd_names names, classes;
} class_reader;

static qd_status take_class(const qd_text_line *line, void *user)
{
    class_reader *self = user;
    char *colon = strrchr(line->text, ':'); /* a name may have colons of its own */
    if (!colon && line->text[0] == '#')
        return QD_OK;
    if (!colon || colon == line->text || !colon[1])
        return qd_fail_at(line, " is not %s", "NAME:CLASS");
    *colon = '\0';
    const char *name = qd_trim(line->text);
    const char *class = qd_trim(colon + 1);
    const int earlier = qd_names_find(&self->names, name);
    if (earlier >= 0 && strcmp(self->classes.names[earlier], class) != 0)
        return qd_fail_at(line, " gives '%s' a second class", name);
    QD_TRY(qd_names_add(line->context, &self->names, name));
    return qd_names_add(line->context, &self->classes, class);
}

static int find_number(const qd_names *names, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    return qd_names_find(names, text);
}

static qd_status number_classes(qd_context *context, const class_reader *read,
                                const qd_names *items, int count, int *classes)
{
    bool is_by_number = items->count == 0;
    for (int i = 0; is_by_number && i < count; i++)
        is_by_number = find_number(&read->names, i) >= 0;
    if (items->count == 0 && !is_by_number && read->names.count != count)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "it has %d names, and the matrix has %d items; say which with a list",
                       read->names.count, count);
    for (int i = 0; i < count; i++) {
        const int line = items->count   ? qd_names_find(&read->names, items->names[i])
                         : is_by_number ? find_number(&read->names, i)
                                        : i;
        if (line < 0)
            return qd_fail(context, QD_ERROR_FORMAT, "no line gives the class of '%s'",
                           items->names[i]);
        classes[i] = qd_names_find(&read->classes, read->classes.names[line]);
    }
    return QD_OK;
}

qd_status qd_classes_load(qd_context *context, const char *path, const qd_names *items, int count,
                          int *classes)
{
    class_reader read = {{0}};
    qd_status status = read_file_by_lines(context, path, take_class, &read);
    if (status == QD_OK)
        status = qd_name_file(context, path, number_classes(context, &read, items, count, classes));
    qd_names_free(&read.names);
    qd_names_free(&read.classes);
    return status;
}
