#include "viewer/mode.h"

const mode modes[] = {
    {"kmeans", "K-means", &segment_method, {{"estimate", "kmeans"}, {"optimize", "none"}}},
    {"ice", "ICE", &segment_method, {{"estimate", "ice"}, {"optimize", "none"}}},
    {"icm", "ICM", &segment_method, {{"estimate", "ice"}, {"optimize", "icm"}}},
    {"sa", "Simulated annealing", &segment_method, {{"estimate", "ice"}, {"optimize", "sa"}}},
    {"meanfield", "Mean field", &segment_method, {{"estimate", "ice"}, {"optimize", "meanfield"}}},
    {"colorize", "Colorize", &colorize_method},
    {"saliency", "Saliency", &saliency_method},
    {"edges", "Edges and corners", &edges_method},
    {"motion", "Motion", &motion_method},
};

const int mode_count = QD_COUNT(modes);
