#include "viewer/buttons.h"

static bool is_under(box place, const camera *view, const double pointer[2])
{
    const double x = pointer[0] / view->unit - place.x;
    const double y = pointer[1] / view->unit - place.y;
    return x >= 0 && x < place.width && y >= 0 && y < place.height;
}

bool buttons_add(buttons *self, const camera *view, const double pointer[2], button added)
{
    if (self->count < MAX_BUTTONS)
        self->list[self->count++] = added;
    return is_under(added.place, view, pointer);
}

const button *button_under(const buttons *self, const camera *view, const double pointer[2])
{
    for (int i = self->count - 1; i >= 0; i--)
        if (is_under(self->list[i].place, view, pointer))
            return &self->list[i];
    return NULL;
}

const button *button_of(const buttons *self, int key)
{
    for (int i = self->count - 1; i >= 0; i--)
        if (self->list[i].key == key)
            return &self->list[i];
    return NULL;
}
