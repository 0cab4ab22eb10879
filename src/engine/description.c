/* The public view of a description. */
#include "engine/description.h"

#include <string.h>

const qd_param *qd_method_param(const qd_method *method, int index)
{
    const qd_param_table *table = method ? &qd_description_of(method)->table : NULL;
    return table && index >= 0 && index < table->count ? &table->params[index] : NULL;
}

const qd_port *qd_method_input(const qd_method *method, int index)
{
    const bool is_listed = method && index >= 0 && index < QD_MAX_PORTS;
    const qd_port *port = is_listed ? &qd_description_of(method)->inputs[index].port : NULL;
    return port && port->name ? port : NULL;
}

const qd_port *qd_method_output(const qd_method *method, int index)
{
    const bool is_listed = method && index >= 0 && index < QD_MAX_PORTS;
    const qd_port *port = is_listed ? &qd_description_of(method)->outputs[index].port : NULL;
    return port && port->name ? port : NULL;
}

int qd_method_find_param(const qd_method *method, const char *name)
{
    return method && name ? qd_param_index(&qd_description_of(method)->table, name) : -1;
}

int qd_input_index(const qd_method *method, const char *name)
{
    for (int i = 0; name && qd_method_input(method, i); i++)
        if (strcmp(qd_method_input(method, i)->name, name) == 0)
            return i;
    return -1;
}

int qd_method_can(const qd_method *method, qd_ability ability)
{
    const qd_description *self = qd_description_of(method);
    for (int i = 0; ability == QD_HAS_PAPER_PRESET && qd_method_param(method, i); i++)
        if (self->table.params[i].best != self->table.params[i].paper)
            return 1;
    return self &&
           ((ability == QD_ITERATES && self->step) || (ability == QD_HAS_ENERGY && self->energy) ||
            (ability == QD_SHARES_FRAMES && self->sharing.reach) ||
            (ability == QD_SHARES_CHANNELS && self->shares_channels) ||
            (ability == QD_SEEKS && self->seek));
}
