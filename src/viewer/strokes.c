#include "viewer/strokes.h"

#include <stdlib.h>

#include "core/numeric.h"

static void forget_undone(strokes *self)
{
    while (self->total > self->count)
        qd_image_free(&self->edits[--self->total].layer);
}

bool strokes_add(strokes *self, const qd_image *picture, edit next)
{
    forget_undone(self);
    if (self->count == self->room) {
        const int room = 2 * self->room + 256;
        edit *grown = realloc(self->edits, (size_t)room * sizeof *grown);
        if (!grown) {
            qd_image_free(&next.layer);
            return false;
        }
        self->edits = grown;
        self->room = room;
    }
    next.continues &= self->count > 0;
    next.serial = ++self->last_serial;
    self->edits[self->count++] = next;
    self->total = self->count;
    self->width = picture->width;
    self->height = picture->height;
    return true;
}

bool strokes_undo(strokes *self)
{
    const bool had_any = self->count > 0;
    while (self->count > 0 && self->edits[--self->count].continues)
        continue;
    return had_any;
}

bool strokes_redo(strokes *self)
{
    if (self->count == self->total)
        return false;
    do
        self->count++;
    while (self->count < self->total && self->edits[self->count].continues);
    return true;
}

void strokes_free(strokes *self)
{
    self->count = 0;
    forget_undone(self);
    free(self->edits);
    *self = (strokes){0};
}

int strokes_serial(const strokes *self)
{
    return self->count > 0 ? self->edits[self->count - 1].serial : 0;
}

int strokes_first(const strokes *self)
{
    int first = qd_max(self->count - 1, 0);
    while (first > 0 && self->edits[first].kind != EDIT_REPLACE)
        first--;
    return first;
}

box strokes_box(const strokes *self)
{
    for (int i = self->count - 1; i >= 0; i--)
        if (self->edits[i].kind == EDIT_BOX || self->edits[i].kind == EDIT_REPLACE)
            return self->edits[i].bounds;
    return (box){0};
}

bool strokes_are_empty(const strokes *self)
{
    for (int i = strokes_first(self); i < self->count; i++)
        if (self->edits[i].kind == EDIT_PAINT || self->edits[i].layer.data)
            return false;
    return strokes_box(self).width == 0;
}

bool strokes_are_unsaved(const strokes *self)
{
    return strokes_serial(self) != self->saved_serial && !strokes_are_empty(self);
}
