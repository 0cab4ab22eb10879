/* The registry of commands. */
#include "cli/command.h"

const command *const commands[] = {
    &segment_command, &colorize_command, &saliency_command,   &superpixels_command, &filter_command,
    &edges_command,   &corners_command,  &silhouette_command, &flow_command,        &track_command,
    &events_command,  &shots_command,    &index_command,      &rerank_command,      &view_command};

const qd_param_table no_params = {.size = sizeof(size_t)};

const int command_count = QD_COUNT(commands);
