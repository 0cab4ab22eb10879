/*
 * Quadrille: image analysis in GLSL fragment shaders.
 *
 * The shortest useful program, without its error checks:
 *
 *     qd_context *context;
 *     qd_image photo, painted;
 *     qd_context_create(NULL, &context);
 *     qd_image_load(context, "photo.jpg", &photo);
 *     qd_segment(context, &photo, NULL, NULL, NULL, &painted, NULL);
 *     qd_image_save(context, "painted.png", &painted);
 *     qd_image_free(&painted);
 *     qd_image_free(&photo);
 *     qd_context_destroy(context);
 *
 * Each method has typed calls such as that one. "Any method, by name" serves them all alike.
 *
 * Rules that hold throughout
 *
 *   Errors     A call that can fail returns a qd_status, and qd_context_error() then gives a
 *              sentence about it. The library never prints, exits or asserts on your input.
 *   Ownership  Images, matrices and parameters stay yours: what is needed of them is copied before
 *              the call returns. What the library fills in is yours to release, as with
 *              qd_image_free(); a failed call leaves it empty. Freeing or destroying NULL is safe.
 *   Structs    A struct that begins with `size` may gain fields. Pass its size as you compiled it,
 *              and your program works with this library and any later one. Zero is a value, never
 *              a request for the default: start from the struct's defaults function.
 *   Growth     Enums may gain values, and limits on sizes may rise. A struct that the library owns
 *              may gain fields, where it says so. All other structs are final.
 *   Threads    There is no global state. One thread at a time may use a context, with its jobs and
 *              frames.
 *   Results    The same input, parameters and device give the same bytes.
 *
 * Not goals: training, colour management, or any OpenGL beyond 3.3 core.
 */
#ifndef QUADRILLE_H
#define QUADRILLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define QD_API __attribute__((visibility("default")))
#else
#define QD_API
#endif

#define QD_VERSION "0.2.0"

/* The version of the library that is running; QD_VERSION is the one you compiled against. */
QD_API const char *qd_version(void);

typedef enum qd_status {
    QD_OK = 0,
    QD_ERROR_ARGUMENT, /* a parameter or an input makes no sense */
    QD_ERROR_MEMORY,   /* the machine or the OpenGL device cannot hold the data */
    QD_ERROR_FILE,     /* a file cannot be opened, read or written */
    QD_ERROR_FORMAT,   /* a file is damaged, or of a kind that is not supported */
    QD_ERROR_GL,       /* OpenGL is missing, or failed */
    QD_CANCELLED       /* your progress callback asked to stop */
} qd_status;

/* ---- Contexts ------------------------------------------------------------------------------- */

typedef struct qd_context qd_context;

typedef enum qd_device {
    /* Each job runs on a GPU if there is one and, by qd_calibrate(), its work is worth it; and
     * otherwise on the CPU, as it does with a notice if the GPU cannot hold it. */
    QD_DEVICE_AUTO = 0,
    /* Headless OpenGL, or failure. No display is needed. It cannot work on a thread where a GLX
     * context is current, as a window's is on X11: adopt that one, or use another thread. */
    QD_DEVICE_GL,
    QD_DEVICE_CPU,
    /* Adopts your current OpenGL context, which must be current at every later call too. Each call
     * restores the state that it changes, and clears OpenGL's error flags. */
    QD_DEVICE_CURRENT_GL,
    /* Headless OpenGL, even in software; the CPU, with a notice, if that fails. */
    QD_DEVICE_PREFER_GL
} qd_device;

/* Receives notices: things worth telling the user that are not failures. */
typedef void (*qd_log_fn)(void *user, const char *notice);

typedef struct qd_context_params {
    size_t size;
    qd_device device; /* default QD_DEVICE_AUTO */
    int gl_index;     /* which headless device, GPUs first; -1, the default, is the first to work */
    qd_log_fn log;    /* default NULL: notices are dropped */
    void *log_user;
    int threads; /* the most that compute on the CPU; 0, the default, is one for each core */
    /* Nonzero leaves a headless context current between calls, which spares a GPU a flush at each.
     * All calls must then come from one thread that uses no OpenGL of its own. Default 0. */
    int stays_current;
} qd_context_params;

QD_API void qd_context_defaults(qd_context_params *params, size_t size);

/* NULL `params` means the defaults. Even on failure `*context` is set, so that you can read the
 * error: always destroy it. It is NULL only if memory ran out. */
QD_API qd_status qd_context_create(const qd_context_params *params, qd_context **context);

/* Its jobs, frames and videos keep it alive, without its log, until the last of them is gone. */
QD_API void qd_context_destroy(qd_context *context);

/* A sentence about the last failure, valid until the next call on this context. */
QD_API const char *qd_context_error(const qd_context *context);

/* The library owns this, and later versions may add fields at the end. */
typedef struct qd_device_info {
    int gl_index;         /* for qd_context_params; -1 for the CPU */
    const char *renderer; /* its name; NULL if it cannot start */
    /* Why it cannot start. The CPU's says why a GPU of this machine is not listed. Else NULL. */
    const char *problem;
    int is_software, is_calibrated; /* 0 or 1 */
} qd_device_info;

/* Starts each headless OpenGL device to describe it, GPUs first, and ends with the CPU. */
QD_API qd_status qd_list_devices(qd_context *context,
                                 void (*each)(void *user, const qd_device_info *device),
                                 void *user);

/* One method on one device. The library owns this, and later versions may add fields at the end. */
typedef struct qd_timing {
    const char *renderer, *method;
    double startup;                 /* the seconds that the device takes to start */
    double gl_seconds, cpu_seconds; /* for a megapixel */
    double crossover;               /* the pixels from which OpenGL wins; infinite for never */
    const char *differing;          /* the name of an output that is not as the CPU's, or NULL */
    const char *file;               /* that the calibration goes into */
} qd_timing;

/* Times each method on each device and on the CPU, which takes up to a minute, and compares their
 * results. It stores what QD_DEVICE_AUTO needs in the user's cache. `each` may be NULL. */
QD_API qd_status qd_calibrate(qd_context *context,
                              void (*each)(void *user, const qd_timing *timing), void *user);

/* ---- Images --------------------------------------------------------------------------------- */

#define QD_MAX_SIDE 32768
#define QD_MAX_PIXELS 134217728 /* 128 * 2^20 */

typedef enum qd_sample {
    QD_U8 = 0, /* white is 255 */
    QD_U16,    /* white is 65535; the machine's byte order */
    QD_F32,    /* white is 1; other values are allowed */
    /* Only arrays have the rest. A QD_BOOL is a byte. */
    QD_F64,
    QD_BOOL,
    QD_I8,
    QD_I16,
    QD_I32,
    QD_I64,
    QD_U32,
    QD_U64
} qd_sample;

/* Interleaved pixels, top row first. Fill one in yourself to describe your own memory. A pixel with
 * a NaN or an infinity is no-data: methods leave it out, and give NaN there in float pictures. */
typedef struct qd_image {
    int width, height;
    int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha (not premultiplied) */
    qd_sample sample;
    size_t stride; /* bytes from one row to the next; never 0 */
    void *data;    /* this and the stride are multiples of the sample's size */
} qd_image;

/* Allocates an image filled with zeros. */
QD_API qd_status qd_image_create(qd_context *context, int width, int height, int channels,
                                 qd_sample sample, qd_image *image);

/* Only for images that the library filled in. Leaves the image empty. */
QD_API void qd_image_free(qd_image *image);

/* Reads PNG, JPEG, TIFF, WebP, HEIC, AVIF, BMP, GIF, TGA, PNM, PFM or .npy, whatever the file is
 * called, and turns it upright. 16 bits stay 16 bits. Of several pages or frames it reads the
 * first, with a notice. Pixels that the file marks as no-data become NaN in floats, and otherwise
 * transparent. */
QD_API qd_status qd_image_load(qd_context *context, const char *path, qd_image *image);

/* Writes PNG, TIFF, JPEG, BMP, PNM, PFM or .npy, by extension. The file appears whole or not at
 * all. */
QD_API qd_status qd_image_save(qd_context *context, const char *path, const qd_image *image);

/* ---- Frames --------------------------------------------------------------------------------- */

/* An image that lives on the context's device: a texture, on OpenGL. One method can feed another
 * through a frame, with no readback between them. A frame takes the shape of whatever is put in it,
 * and reuses its memory, so keep it for a whole video. */
typedef struct qd_frame qd_frame;

QD_API qd_status qd_frame_create(qd_context *context, qd_frame **frame);
QD_API void qd_frame_destroy(qd_frame *frame);

QD_API qd_status qd_frame_write(qd_frame *frame, const qd_image *image);
QD_API qd_status qd_frame_read(qd_frame *frame, qd_image *image);

/* Starts a readback and returns at once. Give the device its next frame, and then read this one. */
QD_API qd_status qd_frame_prefetch(qd_frame *frame);

/* Its size, channels and sample type, with no data. All zeros while it is empty. */
QD_API qd_image qd_frame_shape(const qd_frame *frame);

/* Where it is: QD_DEVICE_GL or QD_DEVICE_CPU. */
QD_API qd_device qd_frame_device(const qd_frame *frame);

/* These two are for a context made with QD_DEVICE_CURRENT_GL. Rows run from the top; grey is in the
 * red channel, and its alpha in the green. */

/* Copies your GL_TEXTURE_2D, of normalised or float values. `shape` describes it; its data and
 * stride are ignored. */
QD_API qd_status qd_frame_write_texture(qd_frame *frame, unsigned texture, const qd_image *shape);

/* The frame's own texture, until the frame is next written or destroyed. */
QD_API qd_status qd_frame_texture(qd_frame *frame, unsigned *texture);

/* ---- Jobs ----------------------------------------------------------------------------------- */

/* One method at work. Create it, feed it its inputs (for a video, again and again), step or run it,
 * look at its outputs whenever you like, destroy it. Looking never changes the outcome. The typed
 * calls that create a job from an image feed it too. */
typedef struct qd_job qd_job;

typedef enum qd_preset {
    QD_PRESET_BEST = 0, /* the best method we have */
    QD_PRESET_PAPER     /* the published algorithm and parameters */
} qd_preset;

typedef enum qd_stop {
    QD_STOP_NONE = 0,  /* still running */
    QD_STOP_CONVERGED, /* the result no longer changes */
    QD_STOP_COMPLETED, /* a schedule of fixed length ran to its end */
    QD_STOP_LIMIT      /* the iteration limit came before convergence */
} qd_stop;

/* The job owns its report and keeps it up to date. Later versions may add fields at the end. */
typedef struct qd_report {
    qd_device device;     /* QD_DEVICE_GL or QD_DEVICE_CPU: what really does the work */
    const char *renderer; /* that device's name */
    const char *stage;    /* the algorithm of the latest iteration, such as "kmeans" */
    int iterations;       /* since it was last fed; or its frames, if it does not iterate */
    double fraction;      /* a rough measure of progress, from 0 to 1 */
    double temperature;   /* of the latest iteration; 0 where the algorithm has none */
    double seconds;       /* computing alone: no files, start-up or shader compilation */
    qd_stop stop;
    double residual;          /* of a solver, in the terms of its stop rule; otherwise 0 */
    const char *reason;       /* why QD_DEVICE_AUTO chose the device; otherwise NULL */
    const char *faulty_input; /* the name of the input that the latest feed refused, or NULL */
    double lower_bound; /* below which no result's energy can be; -infinity if none is known */
    const char *second_renderer; /* after qd_job_share_channels(); otherwise NULL */
} qd_report;

/* Called after each iteration. Return 0 to go on, anything else to cancel. It may look at the job,
 * but not step or destroy it. */
typedef int (*qd_progress_fn)(void *user, qd_job *job);

/* Gives the job a video's next frame, as its first input. If the method compares frames, all must
 * have the size of the first. Segmentation goes on from the last, as in qd_segment_follow(). */
QD_API qd_status qd_job_feed(qd_job *job, const qd_image *frame);

/* Does one iteration; nothing, once the job has stopped. A job that failed stays failed. */
QD_API qd_status qd_job_step(qd_job *job);

/* Steps until the job stops. `progress` may be NULL. A cancelled job can be run again. */
QD_API qd_status qd_job_run(qd_job *job, qd_progress_fn progress, void *user);

/* Steps until the job stops or about so many seconds have passed, and at least once. It suits a
 * caller that has events or signals to attend to. */
QD_API qd_status qd_job_run_for(qd_job *job, double seconds);

QD_API const qd_report *qd_job_report(const qd_job *job);

/* The pixels that the latest feed gave it to work on. */
QD_API void qd_job_size(const qd_job *job, int *width, int *height);

/* Its slices; 0 unless it is a volume. */
QD_API int qd_job_depth(const qd_job *job);

/* A GPU runs behind the calls, and so do the report's seconds. This waits until they are complete,
 * as qd_job_run() does after its last iteration. */
QD_API qd_status qd_job_wait(qd_job *job);

/* Gives the log a notice of whatever is doubtful about the result, such as an unused class. */
QD_API qd_status qd_job_review(qd_job *job);

/* The current value of what the method minimises; an error, if it minimises nothing. */
QD_API qd_status qd_job_energy(qd_job *job, double *energy);

/* The current result as a picture, of the input's size and sample type unless the method says
 * otherwise. */
QD_API qd_status qd_job_picture(qd_job *job, qd_image *picture);

QD_API void qd_job_destroy(qd_job *job);

/* ---- Any method, by name -------------------------------------------------------------------- */

/* The library owns these descriptions. Later versions may add fields at the end of each. */

typedef enum qd_param_type {
    QD_PARAM_INT = 0,
    QD_PARAM_REAL,
    QD_PARAM_CHOICE,
    QD_PARAM_SEED,  /* a whole number from 0 to 2^64 - 1 */
    QD_PARAM_SWITCH /* 0 or 1 */
} qd_param_type;

typedef struct qd_param {
    const char *name; /* the command's flag, without its dashes */
    size_t offset;    /* of its field in the method's own struct */
    qd_param_type type;
    double best, paper; /* the defaults of the two presets; choices count from 0 */
    double min, max;    /* of an int or a real */
    /* Their names in order, as "one|two". For an int, a word that stands for -1. Or NULL. */
    const char *choices;
    const char *help;
    char letter;       /* the command's short flag, or 0 */
    const char *needs; /* an input without which it changes nothing, or NULL */
} qd_param;

/* What an input or an output holds. The first five are images, and the rest arrays. */
typedef enum qd_kind {
    QD_KIND_PICTURE = 0,
    QD_KIND_LABELS,  /* 8-bit grey whose exact values matter, as a mask's do */
    QD_KIND_LAYER,   /* a picture whose transparency matters */
    QD_KIND_REGIONS, /* 16-bit grey: the number of each pixel's region */
    QD_KIND_FIELD,   /* two float channels: how far right and down */
    QD_KIND_NUMBERS, /* floats, in the shape that its help gives */
    QD_KIND_BANDS,   /* floats, height x width x any number, such as one for each label */
    QD_KIND_MATRIX,  /* N x N floats: the distances between items */
    QD_KIND_RANKS,   /* a row of 32-bit item numbers for each query */
    QD_KIND_MODEL,   /* doubles, classes x (1 + channels) x channels: means, then covariances */
    QD_KIND_SPACING, /* doubles: the sides of a pixel or a voxel along x, y and perhaps z */
    QD_KIND_NODATA,  /* one double: the value of the first input, as an array, that is no data */
    QD_KIND_TABLE,   /* doubles, rows x columns */
    QD_KIND_COUNT,   /* one double with no dimensions, which is a whole number */
    QD_KIND_MEASURE, /* likewise, but any number */
    QD_KIND_BOX,     /* four doubles, in pixels: the left, the top, the width and the height */
    QD_KIND_POINTS   /* doubles, a row for each: x, y and perhaps a frame, from 0 for the first */
} qd_kind;

/* This one is final. */
typedef struct qd_column {
    /* The last columns' names may end in an underscore. Those repeat together, for each band. */
    const char *name;
    int decimals; /* that are worth printing; -1 for six significant digits, and -2 for twelve */
    int is_frame; /* nonzero if it holds numbers of frames, from 0 for the first that was fed */
} qd_column;

typedef enum qd_presence {
    QD_REQUIRED = 0,
    QD_OPTIONAL,
    QD_BEFOREHAND /* a clip to learn from: its frames are fed alone, before any other input */
} qd_presence;

/* An input or an output. */
typedef struct qd_port {
    const char *name;
    qd_kind kind;
    const char *flag; /* that names its file in the command, or NULL */
    const char *help;
    qd_presence presence;     /* of an input */
    const qd_column *columns; /* of a table, up to one whose name is NULL */
    int is_per_frame; /* nonzero for a table or a count whose parts add up over a video's frames */
    int is_map; /* nonzero for a picture that is not in the input's values, as edges are not */
    int nodata; /* the label or region that stands for none; 0 if there is no such value */
    int takes_volumes; /* nonzero for an input that may be a volume, or have any bands */
    const char *needs; /* a parameter without which an output says nothing, or NULL */
    /* For an output of floats in units of their own: what a file of whole numbers multiplies them
     * by, to hold them in 16 bits. Otherwise 0. */
    int fixed_point;
    int is_complex; /* nonzero for bands that are pairs: a real part, and then an imaginary one */
} qd_port;

/* A parameter by name, with its value as the command takes it, in any locale: {"beta", "0.5"}. */
typedef struct qd_setting {
    const char *name, *value;
} qd_setting;

/* What it means to feed a job again. */
typedef enum qd_feeding {
    QD_FEEDING_SINGLE = 0, /* it starts over: the method is not for videos */
    QD_FEEDING_FRAMES,     /* it takes a picture, or each frame of a video */
    QD_FEEDING_SEQUENCE    /* it compares frames, so it needs a video */
} qd_feeding;

typedef struct qd_method {
    const char *name, *group, *summary;
    /* For its command's help: the arguments, and the end. NULL if it has no command. */
    const char *usage, *notes;
    qd_feeding feeding;
    const char *one_of; /* parameters and inputs that exclude each other, as "a|b"; or NULL */
    qd_setting example; /* one to try it with, if its defaults do nothing; or NULLs */
    const char *traced; /* "temperature" or "residual", if the report has one; or NULL */
    int must_converge;  /* nonzero if a result at QD_STOP_LIMIT is wrong, and not just rough */
} qd_method;

/* Each list counts from 0, and gives NULL past its end. */
QD_API const qd_method *qd_method_at(int index);
QD_API const qd_param *qd_method_param(const qd_method *method, int index);
QD_API const qd_port *qd_method_input(const qd_method *method, int index);
QD_API const qd_port *qd_method_output(const qd_method *method, int index);

/* NULL if there is none of that name. */
QD_API const qd_method *qd_method_find(const char *name);

/* The number of the parameter of that name, or -1. */
QD_API int qd_method_find_param(const qd_method *method, const char *name);

typedef enum qd_ability {
    QD_ITERATES = 0,
    QD_HAS_ENERGY,
    QD_HAS_PAPER_PRESET, /* that differs from the best */
    QD_SHARES_FRAMES,    /* among several devices */
    QD_SEEKS,            /* with qd_job_seek() */
    QD_SHARES_CHANNELS   /* with qd_job_share_channels() */
} qd_ability;

QD_API int qd_method_can(const qd_method *method, qd_ability ability);

/* A job that waits to be fed, with the preset's parameters but for the settings. */
QD_API qd_status qd_job_create(qd_context *context, const qd_method *method, qd_preset preset,
                               const qd_setting *settings, int count, qd_job **job);

/* Tells QD_DEVICE_AUTO how many feeds are to come: a long video repays starting a GPU. */
QD_API void qd_job_expect_feeds(qd_job *job, int feeds);

/* Says, before a feed, that the output of that name will not be asked for. The job then keeps
 * nothing that only such outputs need, as a table of regions needs a copy of the input. */
QD_API qd_status qd_job_skip_output(qd_job *job, const char *output);

/* Until the next feed, the outputs are those of that time: from 0 at the frame before the latest,
 * to 1 at the latest. The motion between the two is not computed again. */
QD_API qd_status qd_job_seek(qd_job *job, double at);

/* Up to four dimensions, in NumPy's order. As an image it is height x width, or x channels too.
 * White is then 1 for floats and QD_BOOL, and an integer type's largest value. */
typedef struct qd_array {
    int dimensions;
    qd_sample sample;
    const int64_t *shape;
    const int64_t *strides; /* in bytes, of any sign; or NULL for packed rows */
    void *data;
} qd_array;

/* Only for arrays that the library filled in, which are packed. Leaves the array empty. */
QD_API void qd_array_free(qd_array *array);

#define QD_INPUT_LOSSY 1U   /* it went through JPEG or the like */
#define QD_INPUT_FOLLOWS 2U /* it is a video's next frame, as for qd_job_feed() */
#define QD_INPUT_MASKED 4U  /* its alpha only marks no-data, and pictures keep that as it is */
#define QD_INPUT_SIGNED 8U  /* its integers were signed, and are shifted up by half their range */
/* These two are for arrays, at a port that takes volumes. With either, any bands come last. */
#define QD_INPUT_BANDS 16U  /* its values count as they are, and no band is transparency */
#define QD_INPUT_VOLUME 32U /* likewise, and its first dimension counts slices */

/* The limits of those. No side is above QD_MAX_SIDE, and a width counts as at least 22. */
#define QD_MAX_VOXELS 536870912 /* 2^29, or 812 on each side */
#define QD_MAX_BANDS 512
#define QD_MAX_VALUES 4294967296 /* 2^32, in all bands together */

/* Segmentation's classes, for any bands. */
typedef struct qd_band_model qd_band_model;

/* Set one of `image`, `frame`, `array` and `model`. */
typedef struct qd_input {
    const char *name;
    const qd_image *image;
    qd_frame *frame;
    const qd_array *array;
    unsigned flags;
    const qd_band_model *model; /* a model that is given as an array is on the 0-255 scale */
} qd_input;

/* Gives the job any of its method's inputs. It then starts afresh, as a new job would, unless the
 * method compares frames or the first input has QD_INPUT_FOLLOWS. */
QD_API qd_status qd_job_feed_inputs(qd_job *job, const qd_input *inputs, int count);

/* The current output of that name. Any can be an array, and the five kinds of image can be an image
 * or go into a frame of the job's context, unless they are volumes or have other bands than a
 * picture. A NULL name is the job's picture. */
QD_API qd_status qd_job_output_array(qd_job *job, const char *name, qd_array *array);
QD_API qd_status qd_job_output_image(qd_job *job, const char *name, qd_image *image);
QD_API qd_status qd_job_output_frame(qd_job *job, const char *name, qd_frame *frame);
QD_API qd_status qd_job_output_model(qd_job *job, const char *name, qd_band_model **model);

/* Has a second OpenGL device solve one of the job's two channels: Q, of colorization's I and Q.
 * Call it before the first feed of a job whose context has QD_DEVICE_GL. */
QD_API qd_status qd_job_share_channels(qd_job *job, int gl_index);

/* One video on several OpenGL devices, with the pictures that one of them would give. */
typedef struct qd_multi_device qd_multi_device;

/* The method and its parameters are those of `job`, which must have QD_SHARES_FRAMES. Errors go to
 * that job's context. */
QD_API qd_status qd_multi_device_create(qd_job *job, const int *gl_indices, int count,
                                        qd_multi_device **devices);

/* Makes a picture of each of the next frames, of which there are at most as many as devices.
 * `others` are further inputs, as images or arrays, that go with each. */
QD_API qd_status qd_multi_device_feed(qd_multi_device *devices, const qd_image *frames, int count,
                                      const qd_input *others, int other_count, qd_image *pictures);

/* Of one device's share; NULL past the last. */
QD_API const qd_report *qd_multi_device_report(const qd_multi_device *devices, int index);
QD_API void qd_multi_device_destroy(qd_multi_device *devices);

/* ---- Pictures with their metadata ----------------------------------------------------------- */

/* What a file holds beside its pixels: a colour profile, EXIF, a resolution, its place on a map,
 * its no-data value, and whether its samples are signed. */
typedef struct qd_metadata qd_metadata;

typedef struct qd_load_params {
    size_t size;
    const double *nodata; /* in place of the file's value, or NaN for none; default NULL */
    int page;             /* of a TIFF, from 0; the default, -1, is the first, with a notice */
    int no_alpha;         /* nonzero leaves transparency out; default 0 */
    int keep_going;       /* nonzero makes a JPEG's lost data a notice, not a failure; default 0 */
    /* These two are for qd_array_load(), and 0 by default. */
    int volume;         /* nonzero if a TIFF's pages, or an .npy's first dimension, are slices */
    int channels_first; /* nonzero if an .npy has its bands first */
    int unused;         /* keeps the struct's end free of padding */
} qd_load_params;

QD_API void qd_load_defaults(qd_load_params *params, size_t size);

/* As qd_image_load(). `params` and `metadata` may each be NULL. */
QD_API qd_status qd_image_load_with(qd_context *context, const char *path,
                                    const qd_load_params *params, qd_image *image,
                                    qd_metadata **metadata);
QD_API void qd_metadata_destroy(qd_metadata *metadata);

/* Of the file; 1 unless it is a TIFF. */
QD_API int qd_metadata_pages(const qd_metadata *metadata);

/* The flags that go with the image in a qd_input. */
QD_API unsigned qd_metadata_flags(const qd_metadata *metadata);

/* Makes it describe that part of the image, whose place on a map is not the whole's. */
QD_API void qd_metadata_crop(qd_metadata *metadata, int x, int y, int width, int height);

/* Drops all but what the values depend on: the no-data value and the sign. */
QD_API void qd_metadata_strip(qd_metadata *metadata);

typedef struct qd_save_params {
    size_t size;
    const qd_metadata *metadata; /* of the picture that the image was made from; default NULL */
    /* The output that the image is. Labels and maps keep only the resolution and the place. The
     * default, NULL, is a picture in the input's own values. */
    const qd_port *port;
    int quality; /* of a JPEG, from 1 to 100; default 95 */
    /* Nonzero stretches floats that leave 0 to 1 into a format that has none, with a notice. The
     * default, 0, clips them. */
    int stretch;
    int volume; /* for qd_array_save(): nonzero if the first dimension counts slices; default 0 */
    int unused; /* keeps the struct's end free of padding */
} qd_save_params;

QD_API void qd_save_defaults(qd_save_params *params, size_t size);

/* As qd_image_save(). What the format cannot hold is named in a notice. `params` may be NULL. */
QD_API qd_status qd_image_save_with(qd_context *context, const char *path, const qd_image *image,
                                    const qd_save_params *params);

/* ---- Volumes and bands ---------------------------------------------------------------------- */

/* Reads NIfTI (.nii or .nii.gz), TIFF with all its channels, .npy or any picture, in the file's own
 * values, as [depth x] height x width [x bands]. Several files of one size become bands, in order.
 * Feed it with qd_metadata_flags(). `params` and `metadata` may each be NULL. */
QD_API qd_status qd_array_load(qd_context *context, const char *const *paths, int count,
                               const qd_load_params *params, qd_array *array,
                               qd_metadata **metadata);

/* Writes such an array as NIfTI, TIFF or .npy, by extension, with the metadata's geometry; or as a
 * picture, if it is one. `params` may be NULL. */
QD_API qd_status qd_array_save(qd_context *context, const char *path, const qd_array *array,
                               const qd_save_params *params);

/* Gives the three sides of a voxel, along x, y and z, in the file's unit: 1 where it has none. */
QD_API void qd_metadata_spacing(const qd_metadata *metadata, double *sides);

/* The value that marks no-data in the array; NaN if none does. */
QD_API double qd_metadata_nodata(const qd_metadata *metadata);

/* ---- Video ---------------------------------------------------------------------------------- */

/* Each video has a thread, which goes on while you compute. FFmpeg's libraries are loaded when the
 * first is opened, and that sets their one log callback: messages of your own FFmpeg calls still go
 * to their default. If you set another later, damage that FFmpeg only logs goes unnoticed. */
typedef struct qd_decoder qd_decoder;
typedef struct qd_encoder qd_encoder;

/* The decoder owns this, and later versions may add fields at the end. */
typedef struct qd_video_info {
    int rate_numerator, rate_denominator; /* frames a second, nominally: see qd_decoder_time() */
    int pixel_width, pixel_height;        /* their ratio is a pixel's shape; zeros if unknown */
    int frames;                           /* an estimate of those to be read; 0 if unknown */
} qd_video_info;

#define QD_VIDEO_KEEP_GOING 1U /* to read: damage is a notice, and what can be decoded is */
#define QD_VIDEO_NO_AUDIO 2U   /* to write: leave the source's sound out */
#define QD_VIDEO_STRIP 4U      /* to write: leave out its title, date, place and the like */

/* Frames count from 0, and both ends are included. `last` may lie beyond the video's end. */
QD_API qd_status qd_decoder_open(qd_context *context, const char *path, int first, int last,
                                 unsigned flags, qd_decoder **decoder);

/* Leaves `frame` empty at the end. Damage is a failure, and so is a range with no frame. */
QD_API qd_status qd_decoder_next(qd_decoder *decoder, qd_image *frame);

/* Nonzero if that would not wait, as it may for a live stream. */
QD_API int qd_decoder_is_ready(qd_decoder *decoder);

/* Ends the video after the few frames that are decoded, even while qd_decoder_next() waits for a
 * live stream. Any thread may call this, and so may a signal handler. */
QD_API void qd_decoder_stop(qd_decoder *decoder);

/* They are complete once a frame has been read. */
QD_API const qd_video_info *qd_decoder_info(const qd_decoder *decoder);

/* When a frame that has been read is shown, in seconds from the video's start; otherwise NaN. */
QD_API double qd_decoder_time(const qd_decoder *decoder, int frame);
QD_API void qd_decoder_close(qd_decoder *decoder);

/* Writes .mp4, .mov, .webm or, losslessly, .mkv, .avi or .nut. Each frame takes the time of the
 * frame that `source` gave at the same turn, and the video takes its sound, depth and tags. Open
 * it before you read the source's first frame, and read on to the empty one, which brings the last
 * of the sound. With no source, frames come `rate` times a second. */
QD_API qd_status qd_encoder_open(qd_context *context, const char *path, qd_decoder *source,
                                 double rate, unsigned flags, qd_encoder **encoder);

/* Before the first frame: has the video last `factor` times as long as its source, sound and all.
 * Frames then come `rate` times a second or, if that is 0, `factor` for each of the source's. */
QD_API qd_status qd_encoder_retime(qd_encoder *encoder, int factor, double rate);

/* Nonzero if a frame is to be put now that the source has given so many `frames`, and has perhaps
 * ended. `at` is then its time between the last two of those, for qd_job_seek(). */
QD_API int qd_encoder_is_due(const qd_encoder *encoder, int frames, int has_ended, double *at);

/* Frames have 8 or 16 bits, and all the shape of the first. */
QD_API qd_status qd_encoder_put(qd_encoder *encoder, const qd_image *frame);

/* The file appears, whole, only when this succeeds. It has the frames that were put, even if the
 * source has failed or was stopped since. */
QD_API qd_status qd_encoder_finish(qd_encoder *encoder);
QD_API void qd_encoder_close(qd_encoder *encoder);

/* ---- Markovian segmentation ----------------------------------------------------------------- */

/* Each class is a Gaussian, and the labels x minimise
 *
 *     sum over pixels of  (ln|C| + (y - m)' C^-1 (y - m)) / 2  +  prior
 *         +  beta * (number of 8-neighbour pairs whose labels differ)
 *
 * with y the pixel, and m and C the mean and covariance of its class, on a 0-255 scale at any bit
 * depth. Float samples are rounded to 65,536 levels over the image's own range. A colour image
 * whose pixels are all grey counts as grey. A volume's voxels have six neighbours, and an axis's
 * pairs count by the voxel's least side over its side along that axis. */

#define QD_MAX_CLASSES 32
#define QD_AUTO (-1)        /* for the parameters that say so */
#define QD_MAX_COMPONENTS 8 /* of a class; more bands are reduced to principal components */
#define QD_MAX_SHADING 4    /* the degree of its polynomial */
#define QD_MAX_LABELS 255   /* of the methods that take costs or probabilities */
#define QD_NO_LABEL 255     /* a pixel that is masked out, fully transparent or not finite */

typedef struct qd_class {
    double mean[3];
    double covariance[3][3];
} qd_class;

typedef struct qd_model {
    int channels; /* 1 or 3: how much of each mean and covariance is in use */
    int count;
    qd_class classes[QD_MAX_CLASSES];
} qd_model;

QD_API qd_status qd_model_load(qd_context *context, const char *path, qd_model *model);
QD_API qd_status qd_model_save(qd_context *context, const char *path, const qd_model *model);

/* A qd_band_model holds either format of file: 1 is a qd_model, and 2 is in the input's own units,
 * for any bands. Its classes may be of a projection: channels that are weighted sums of the bands.
 */
QD_API qd_status qd_band_model_load(qd_context *context, const char *path, qd_band_model **model);
QD_API qd_status qd_band_model_save(qd_context *context, const char *path,
                                    const qd_band_model *model);
QD_API int qd_band_model_format(const qd_band_model *model);

/* One of format 2. `classes` is as for QD_KIND_MODEL, and `projection` is channels x bands, or
 * NULL.
 */
QD_API qd_status qd_band_model_create(qd_context *context, const qd_array *classes,
                                      const qd_array *projection, qd_band_model **model);

/* Those two arrays again. Without a projection, the second is the identity. */
QD_API qd_status qd_band_model_classes(qd_context *context, const qd_band_model *model,
                                       qd_array *classes);
QD_API qd_status qd_band_model_projection(qd_context *context, const qd_band_model *model,
                                          qd_array *projection);
QD_API void qd_band_model_destroy(qd_band_model *model);

typedef enum qd_segment_seeding {
    QD_SEEDING_RANDOM = 0, /* pixels drawn at random */
    QD_SEEDING_KMEANS_PP   /* k-means++: drawn far apart */
} qd_segment_seeding;

typedef enum qd_segment_estimate {
    QD_ESTIMATE_KMEANS = 0,
    QD_ESTIMATE_ICE /* K-means, then iterative conditional estimation */
} qd_segment_estimate;

typedef enum qd_segment_optimize {
    QD_OPTIMIZE_NONE = 0,  /* keep the estimator's labels; with a model, each pixel's likeliest */
    QD_OPTIMIZE_ICM,       /* iterated conditional modes */
    QD_OPTIMIZE_SA,        /* simulated annealing; then ICM, if the update is phased */
    QD_OPTIMIZE_MEANFIELD, /* mean-field annealing from coarse to fine, then ICM */
    QD_OPTIMIZE_CONVEX     /* that, and then a relaxation that gives the report a lower bound */
} qd_segment_optimize;

typedef enum qd_segment_update {
    QD_UPDATE_SIMULTANEOUS = 0, /* all pixels at once; ICM may oscillate for ever */
    QD_UPDATE_PHASED            /* four phases, so that no two neighbours move together */
} qd_segment_update;

typedef enum qd_segment_statistics {
    QD_STATISTICS_AUTO = 0, /* tiles on a GPU, readback on a software renderer */
    QD_STATISTICS_TILES,    /* a shader sums the classes; only the sums are read back */
    QD_STATISTICS_READBACK  /* the labels are read back, and the CPU sums the classes */
} qd_segment_statistics;

/* An outlier is a lone pixel of 16-bit or float data, several times the others' range beyond them.
 */
typedef enum qd_outliers {
    QD_OUTLIERS_KEEP = 0,
    QD_OUTLIERS_CLIP /* to that range, with a notice */
} qd_outliers;

typedef enum qd_covariance {
    QD_COVARIANCE_SEPARATE = 0,
    QD_COVARIANCE_SHARED, /* one for all classes */
    /* Shared in a volume whose classes differ in their means, and little in spread: voxels that
     * hold two tissues would widen some classes at the others' cost. */
    QD_COVARIANCE_AUTO
} qd_covariance;

typedef struct qd_segment_params {
    size_t size;
    uint64_t seed;                /* of every random choice; default 0 */
    int classes;                  /* 2 to 32, or QD_AUTO; default 4. A model brings its own */
    double beta;                  /* the cost of two neighbours that differ; default 1 */
    qd_segment_estimate estimate; /* default ICE */
    qd_segment_optimize optimize; /* default mean field, or ICM in the paper preset */
    qd_segment_seeding seeding;   /* default k-means++, or random in the paper preset */
    /* How ICE, ICM and SA move the pixels. The default is phased, or simultaneous in the paper
     * preset. */
    qd_segment_update update;
    /* The default is auto, or readback in the paper preset. The CPU back end ignores it. */
    qd_segment_statistics statistics;
    int kmeans_iterations; /* at most; default 10 */
    int ice_iterations;    /* at most; default 20, or 10 in the paper preset */
    /* The most iterations of a further ICE, where other classes may fit better. The default is 20,
     * or 0 in the paper preset. */
    int resplit_iterations;
    int icm_iterations; /* at most; default 200, or 10 in the paper preset */
    /* K-means and ICE end once no mean moves by this share of the means' span. The default is
     * 0.0005, or 0 in the paper preset. */
    double tolerance;
    double sa_start; /* first temperature; default 10 */
    /* The last temperature. The default is 0.2, or 0.05 in the paper preset. */
    double sa_end;
    /* The temperature's factor from sweep to sweep. The default is 0.997, or 0.99 in the paper
     * preset. */
    double sa_cooling;
    /* The sweeps of the mean field's coarsest level; finer ones get fewer. The default is 30, or 20
     * in the paper preset. */
    int meanfield_iterations;
    /* The first temperature, in units of beta. The default is 6, or 4 in the paper preset. */
    double meanfield_start;
    double meanfield_end; /* last temperature, in units of beta; default 0.7 */
    /* The factor of each mean-field update. Above 1, borders travel faster. The default is 1.8, or
     * 1 in the paper preset. */
    double meanfield_relaxation;
    /* While annealing, beta is raised by this share of the temperature. The default is 0.1, or 0 in
     * the paper preset. */
    double stiffening;

    /* For qd_segment_follow(). */
    double inertia;        /* the cost of a label that differs from the last frame's; default 2 */
    int follow_iterations; /* of ICM, at most; default 3 */
    /* The classes are estimated anew once a pixel's mean cost moves this far. The default is 0.5.
     */
    double refit;

    /* Optional inputs, NULL by default. Images are 8-bit, one channel, of the input's size. */

    /* Classes to use as they are, in this order: nothing is estimated. */
    const qd_model *model;
    /* Labels to start from. They keep their numbers, and without a model they replace the seeding.
     * Set kmeans_iterations to 0 if K-means should not move them. QD_NO_LABEL counts as 0. */
    const qd_image *start;
    /* Pixels where this is 0 take no part: they have no class and are nobody's neighbour. */
    const qd_image *mask;
    /* Energies to add, within 1e20 of 0, as
     * prior[(y * width + x) * classes + class]. K-means ignores them.
     * Needs `model` or `start`, which give the class numbers their meaning. */
    const float *prior;

    qd_outliers outliers; /* default clip, or keep in the paper preset */
    /* The most levels of the mean field, each half as wide as the last. The default is 4, or 1 in
     * the paper preset. */
    int meanfield_levels;
    /* The classes of a large image are estimated on about this many pixels for each; 0 takes all.
     * The default is 32768, or 0 in the paper preset. */
    int sample;
    int convex_iterations; /* at most; default 5000 */
    /* The convex method ends once the energy is proved within this many percent of the optimum,
     * with each pixel's least cost subtracted. The default is 0.1. */
    double gap;

    int max_classes;          /* that QD_AUTO finds; default 8 */
    qd_covariance covariance; /* default auto, or separate in the paper preset */
    /* 4 or 8 within a slice, or 6. The default, QD_AUTO, is 8 in a picture and 6 in a volume. */
    int neighbors;
    /* The principal components that bands are reduced to. The default, QD_AUTO, is 6 for more than
     * QD_MAX_COMPONENTS bands, and otherwise no reduction. */
    int components;
    /* The degree of a polynomial gain with mean 1, which multiplies every class's values and is
     * estimated with them. The default, 0, is none. */
    int shading;
    int unlabeled;      /* the value of `start_array` that says nothing: 255, the default, or 0 */
    int volume;         /* nonzero if the arrays' first dimension counts slices; default 0 */
    int channels_first; /* nonzero if the input and the prior have their bands first; default 0 */

    /* More optional inputs, NULL by default. Arrays have the input's depth, height and width. */

    const qd_band_model *band_model; /* in place of `model` */
    /* In place of `start`, and it may hold only strokes: the class numbers of some pixels. The
     * classes are learnt from those, which keep their numbers; each value, or each colour, is a
     * class. */
    const qd_array *start_array;
    const qd_array *mask_array; /* in place of `mask` */
    const double *spacing;      /* three sides of a voxel: x, y and z */
    const double *nodata;       /* the value of an array that is no data */
} qd_segment_params;

QD_API void qd_segment_defaults(qd_segment_params *params, size_t size, qd_preset preset);

/* Segments in one call. `params` (the best preset), `progress`, `painted` (each pixel in its
 * class's mean) and `labels` may each be NULL. */
QD_API qd_status qd_segment(qd_context *context, const qd_image *image,
                            const qd_segment_params *params, qd_progress_fn progress, void *user,
                            qd_image *painted, qd_image *labels);

QD_API qd_status qd_segment_create(qd_context *context, const qd_image *image,
                                   const qd_segment_params *params, qd_job **job);

/* The same for [depth x] height x width [x bands], in its own values. Take the results with
 * qd_job_output_array(): "labels", "probabilities", "confidence", "class_table", "regions",
 * "bias_field" and "corrected"; and "model" with qd_job_output_model(). A picture's job has them
 * too. */
QD_API qd_status qd_segment_create_array(qd_context *context, const qd_array *array,
                                         const qd_segment_params *params, qd_job **job);

/* Creates the job for a video's next frame, with the parameters of `last`. It keeps that job's
 * classes and leans toward its labels, so it is steadier and far cheaper than a job of its own.
 * When the classes no longer fit, as after a cut, they are estimated anew, unless they were given.
 * They may then be numbered differently. A mask and a prior are not carried over, and `last` is
 * still yours to destroy. */
QD_API qd_status qd_segment_follow(qd_job *last, const qd_image *frame, qd_job **job);

/* The current class numbers, as 8-bit grey. Without a given model or starting labels, classes run
 * from dark to light and empty ones are left out. */
QD_API qd_status qd_segment_labels(qd_job *job, qd_image *labels);

/* The current classes, numbered as the labels are. */
QD_API qd_status qd_segment_model(qd_job *job, qd_model *model);

/* The current labels with no readback, for a context made with QD_DEVICE_CURRENT_GL: the name of a
 * GL_R8UI texture, top row first. The job owns it, and redraws it at each of these calls. */
QD_API qd_status qd_segment_labels_texture(qd_job *job, unsigned *texture);

/* ---- Labels for costs of your own ----------------------------------------------------------- */

/* The labels x minimise
 *
 *     sum over pixels of  cost[x]  +  beta * sum over neighbours whose labels differ of  weight
 *
 * qd_job_energy() gives that. With QD_OPTIMIZE_CONVEX the report has a lower bound on it, and stops
 * with QD_STOP_CONVERGED only if the gap is proved. */

typedef struct qd_label_params {
    size_t size;
    uint64_t seed;         /* of simulated annealing; default 0 */
    double beta;           /* default 1 */
    double gap;            /* as in qd_segment_params; default 0.1 */
    int convex_iterations; /* at most; default 5000 */
    int icm_iterations;    /* at most; default 200 */
    int neighbors; /* as in qd_segment_params; default QD_AUTO. Weights bring their own number */
    qd_segment_optimize optimize; /* default convex */
    int channels_first; /* nonzero if the arrays have their last dimension first; default 0 */
    int volume;         /* nonzero if they have a depth before their height; default 0 */

    /* Optional inputs of the costs' size, NULL by default. */

    /* Of the edges right and down (x 2), or those, down-right and down-left (x 4); in a volume,
     * right, down and to the next slice (x 3). Without them, a guide or a spacing, each is 1. */
    const qd_array *weights;
    /* A picture that gives the weights: exp(-d^2 / (2 * the mean of d^2)) / the edge's length, with
     * d the distance between its two colours. */
    const qd_image *guide;
    const qd_image *mask;       /* pixels where this is black take no part, and get QD_NO_LABEL */
    const qd_array *mask_array; /* in its place, as a volume needs */
    const double *spacing;      /* three sides of a voxel: x, y and z */
} qd_label_params;

QD_API void qd_label_defaults(qd_label_params *params, size_t size, qd_preset preset);

/* `costs` is height x width x labels, of which there are 2 to QD_MAX_LABELS. They are rounded to
 * floats, and an infinite one forbids its label. `labels` becomes 8-bit grey. Take a volume's
 * from a job, as the array "labels". */
QD_API qd_status qd_label(qd_context *context, const qd_array *costs, const qd_label_params *params,
                          qd_progress_fn progress, void *user, qd_image *labels);

QD_API qd_status qd_label_create(qd_context *context, const qd_array *costs,
                                 const qd_label_params *params, qd_job **job);
QD_API qd_status qd_label_labels(qd_job *job, qd_image *labels);

/* ---- Refining a network's probabilities ----------------------------------------------------- */

/* Snaps rough class probabilities to a photo's edges. Pixels of like colour first pull each other
 * toward their classes, from far away; then the Potts solver draws the borders. */

typedef struct qd_refine_params {
    size_t size;
    double beta;      /* the cost of a border where the photo has no edge; default 4 */
    double pull;      /* the most that like colours add to a class's log odds; default 4 */
    double reach;     /* of that pull, as a share of the photo's mean side; default 0.08 */
    double spread;    /* of the colours that count as alike, from 0 to 255; default 12 */
    double max_logit; /* the most log odds that the probabilities count for; default 7 */
    qd_segment_optimize optimize; /* default mean field */
    int logits;            /* nonzero if the values come before the softmax or sigmoid; default 0 */
    int channels_first;    /* nonzero if the classes are the first dimension; default 0 */
    int convex_iterations; /* at most; default 5000 */
    double gap;            /* as in qd_segment_params; default 0.1 */
} qd_refine_params;

QD_API void qd_refine_defaults(qd_refine_params *params, size_t size, qd_preset preset);

/* `probabilities` is height x width x classes, for up to QD_MAX_LABELS; or height x width, for
 * class 1 of two. It may have any size, and is stretched over the photo. Integers run from 0 to
 * the least of 1, 255 and 65535 that holds them. `labels` becomes 8-bit grey of the photo's
 * size, with QD_NO_LABEL where that is transparent. */
QD_API qd_status qd_refine(qd_context *context, const qd_image *image,
                           const qd_array *probabilities, const qd_refine_params *params,
                           qd_progress_fn progress, void *user, qd_image *labels);

QD_API qd_status qd_refine_create(qd_context *context, const qd_image *image,
                                  const qd_array *probabilities, const qd_refine_params *params,
                                  qd_job **job);
QD_API qd_status qd_refine_labels(qd_job *job, qd_image *labels);

/* Each class's probability, given the labels of a pixel's neighbours: floats of the photo's size,
 * in the input's order. */
QD_API qd_status qd_refine_probabilities(qd_job *job, qd_array *probabilities);

/* ---- Scribble colorization ------------------------------------------------------------------ */

/* In YIQ, every pixel keeps its luma and marked pixels keep their chroma. The chroma x of the rest
 * minimises, over pairs of 4-neighbours,
 *
 *     sum of  max(exp(-beta |g_i - g_j|), least_weight) * |x_i - x_j|^2
 *
 * with g the luma divided by its range. The energy is given with x on a 0-255 scale. */

typedef enum qd_preconditioner {
    QD_PRECONDITIONER_JACOBI = 0,
    QD_PRECONDITIONER_CHOLESKY /* approximate; built on the CPU, and applied on the device */
} qd_preconditioner;

typedef enum qd_marks {
    QD_MARKS_AUTO = 0, /* one of the others, by the look of the pixels */
    QD_MARKS_LAYER,    /* the pixels that are mostly opaque */
    QD_MARKS_LOSSLESS, /* a copy of the image, painted over: the cores of the strokes */
    QD_MARKS_JPEG      /* likewise, but it was saved as JPEG. Say so if you know it */
} qd_marks;

typedef struct qd_colorize_params {
    size_t size;
    uint64_t seed;       /* of the Cholesky factor's sampling; default 0 */
    double beta;         /* how firmly a change of luma stops the colour; default 200 */
    double least_weight; /* default 1e-6 */
    qd_preconditioner preconditioner; /* default Cholesky, or Jacobi in the paper preset */
    qd_marks marks;                   /* default auto */
    int iterations;                   /* at most; default 100000 */
    /* Cholesky ends once no estimated error is this many 8-bit levels. The default is 0.2. */
    double tolerance;
    double epsilon; /* Jacobi ends once |r| < epsilon (1 + |b|), on a 0-1 scale; default 1e-8 */
    /* A picture whose chroma is the first guess, such as the result before another stroke. The
     * default is NULL. */
    const qd_image *start;
    /* Nonzero for a colour photo: the regions that are painted take their strokes' colours, and
     * those with white strokes keep the photo's own. The default is 0. */
    int recolor;
    /* Nonzero for line art, on white or on transparency: each region is filled with its stroke's
     * colour, lightness included, under the lines. It excludes `recolor`. The default is 0. */
    int flat;
} qd_colorize_params;

QD_API void qd_colorize_defaults(qd_colorize_params *params, size_t size, qd_preset preset);

/* Colours `gray`, of which only the luma counts unless `recolor` or `flat` is set, from `marks` of
 * the same size. The picture is RGB, with the input's alpha if it has any. `params` (the best
 * preset) and `progress` may be NULL. */
QD_API qd_status qd_colorize(qd_context *context, const qd_image *gray, const qd_image *marks,
                             const qd_colorize_params *params, qd_progress_fn progress, void *user,
                             qd_image *picture);

QD_API qd_status qd_colorize_create(qd_context *context, const qd_image *gray,
                                    const qd_image *marks, const qd_colorize_params *params,
                                    qd_job **job);

/* The marks that were found, as an RGBA layer. */
QD_API qd_status qd_colorize_marks(qd_job *job, qd_image *layer);

/* The current picture as a GL_RGBA16 texture, on the terms of qd_segment_labels_texture(). With
 * `recolor` or `flat` it has the picture's alpha. */
QD_API qd_status qd_colorize_picture_texture(qd_job *job, unsigned *texture);

/* ---- Superpixels ---------------------------------------------------------------------------- */

/* SLIC: K-means on CIELAB colour and position, started from a grid. The energy is
 *
 *     sum over pixels of  |Lab - its mean|^2 + (compactness / spacing)^2 |position - its mean|^2
 *
 * Colours are taken as sRGB, over a mid-grey ground where they are transparent. 16-bit and float
 * data that fills under a quarter of its range, or leaves it, is stretched first. */

typedef struct qd_superpixels_params {
    size_t size;
    int superpixels;    /* about how many, from 1 to 40000; default 300 */
    int iterations;     /* default 10 */
    double compactness; /* more gives squarer regions, less follows the colours; default 10 */
} qd_superpixels_params;

/* The presets are the same. */
QD_API void qd_superpixels_defaults(qd_superpixels_params *params, size_t size, qd_preset preset);

/* `params`, `progress`, `outlines` (drawn over the image, in colour) and `labels` may each be NULL.
 */
QD_API qd_status qd_superpixels(qd_context *context, const qd_image *image,
                                const qd_superpixels_params *params, qd_progress_fn progress,
                                void *user, qd_image *outlines, qd_image *labels);

QD_API qd_status qd_superpixels_create(qd_context *context, const qd_image *image,
                                       const qd_superpixels_params *params, qd_job **job);

/* The current regions as 16-bit grey, numbered from 0 without gaps, in the order of their first
 * pixels. Each is connected through 4-neighbours: the CPU merges stray pieces, on any device. */
QD_API qd_status qd_superpixels_labels(qd_job *job, qd_image *labels);

/* ---- Saliency ------------------------------------------------------------------------------- */

/* On a graph of superpixels, each joined to its nearest neighbours in colour and position, u
 * minimises within [0, 1]
 *
 *     sum over p of  sqrt(sum over q of w_pq (u_q - u_p)^2)
 *                    + lambda / (2 alpha) (u_p - v_p)^2  -  (1 - delta u_p)^2 / (2 alpha^2)
 *
 * where v, the control map, is a first guess at what stands out. The map is u on the pixels,
 * stretched from black to white; it is black if nothing stands out, and where the image is
 * transparent. Colours are read as for superpixels. */

typedef enum qd_saliency_control {
    QD_CONTROL_CONTRAST = 0, /* unlike its surroundings, and central */
    QD_CONTROL_BORDER        /* unlike the image's border, cut off from it, and central */
} qd_saliency_control;

typedef enum qd_adjoint {
    QD_ADJOINT_MUTUAL = 0, /* the divergence misses incoming edges that are not also outgoing */
    QD_ADJOINT_EXACT
} qd_adjoint;

typedef enum qd_projection {
    QD_PROJECTION_FLAT = 0, /* each pixel takes its superpixel's value */
    QD_PROJECTION_BILATERAL /* a mean of nine superpixels, by likeness to the pixel */
} qd_projection;

typedef enum qd_mask_method {
    QD_MASK_GAUSSIANS = 0, /* two classes, with a hard edge and black outside it */
    QD_MASK_CUTOUT         /* as qd_cutout() with no hints */
} qd_mask_method;

typedef struct qd_saliency_params {
    size_t size;
    int superpixels; /* about how many, from 1 to 10000; default 300 */
    /* How square the superpixels are. The default is 20, or 10 in the paper preset. */
    double compactness;
    int slic_iterations; /* default 5 */
    /* The edges that leave each superpixel, from 1 to 16. The default is 4, or 5 in the paper
     * preset. */
    int neighbors;
    /* Colour's weight in the distance between superpixels, where position has 1. The default is
     * 0.7, or 0.9 in the paper preset. */
    double color_weight;
    double texture_weight;       /* likewise; default 0.6, or 0 in the paper preset */
    double variance;             /* w = exp(-distance^2 / (2 variance)); default 0.05 */
    qd_saliency_control control; /* default border, or contrast in the paper preset */
    double lambda;               /* default 1 */
    double alpha;                /* default 1.5 */
    double delta;                /* default 0.2 */
    /* The square root is rounded to a parabola below this. The default is 0.08, or 0 in the paper
     * preset. */
    double huber;
    qd_adjoint adjoint; /* default exact, or mutual in the paper preset */
    double dual_step;   /* default 0.2, or 0.33 in the paper preset */
    double primal_step; /* default 0.3 */
    int iterations;     /* at most; default 100 */
    double tolerance; /* ends once an iteration changes the energy no more; default 0, for never */
    int check_every;  /* iterations from one such check to the next; default 10 */
    qd_projection projection; /* default bilateral, or flat in the paper preset */
    /* The gain of a sigmoid on the map, or 0 for none. The default is 15, or 0 in the paper preset.
     */
    double sharpness;
    double mask_beta;           /* the smoothness of the mask; default 4 */
    qd_mask_method mask_method; /* default cutout, or Gaussians in the paper preset */
    int soft_edge;              /* for QD_MASK_CUTOUT, as in qd_cutout_params; default QD_AUTO */
} qd_saliency_params;

QD_API void qd_saliency_defaults(qd_saliency_params *params, size_t size, qd_preset preset);

/* `params` (the best preset), `progress`, `map` (grey) and `mask` may each be NULL. */
QD_API qd_status qd_saliency(qd_context *context, const qd_image *image,
                             const qd_saliency_params *params, qd_progress_fn progress, void *user,
                             qd_image *map, qd_image *mask);

/* Builds the superpixels, the graph and the control map. The job's iterations are the solver's. */
QD_API qd_status qd_saliency_create(qd_context *context, const qd_image *image,
                                    const qd_saliency_params *params, qd_job **job);

/* The object as 8-bit grey, 255 inside and 0 outside: a Markovian segmentation of the image, led by
 * the current map. It takes longer than the map, and adds to the report's seconds. */
QD_API qd_status qd_saliency_mask(qd_job *job, qd_image *mask);

/* The image as RGBA, transparent outside that mask. By default it is as qd_cutout() gives it. */
QD_API qd_status qd_saliency_cutout(qd_job *job, qd_image *cutout);

/* The current map as a GL_R32F texture, on the terms of qd_segment_labels_texture(). */
QD_API qd_status qd_saliency_map_texture(qd_job *job, unsigned *texture);

/* ---- Cut-outs ------------------------------------------------------------------------------- */

/* In pixels, from the top left corner. This one is final. */
typedef struct qd_box {
    int x, y, width, height;
} qd_box;

/* In a picture of strokes these are green, red and blue. */
typedef enum qd_stroke { QD_STROKE_KEEP = 1, QD_STROKE_REMOVE, QD_STROKE_UNSURE } qd_stroke;

/* The two presets are the same. Any mix of the last three may be given; they are NULL by default,
 * and are read only during the call that takes them. With none, saliency finds the object. */
typedef struct qd_cutout_params {
    size_t size;
    double beta; /* the cost of a border where the photo has no edge; default 25 */
    /* How many pixels either side of the border may be partly transparent. The default, QD_AUTO, is
     * a width that suits the photo's size. */
    int soft_edge;
    int fit_iterations; /* of fitting the colours and drawing the border; default 3 */
    int logits;         /* nonzero if the prior holds log odds; default 0 */
    int channels_first; /* nonzero if a prior of two classes is 2 x height x width; default 0 */
    const qd_box *box;  /* round the object. It may reach beyond the photo */
    const qd_image *strokes; /* of the photo's size: a layer, or a copy that was painted on */
    const qd_image *prior;   /* grey, of any size: how likely each place is to be the object */
} qd_cutout_params;

QD_API void qd_cutout_defaults(qd_cutout_params *params, size_t size, qd_preset preset);

/* `object` is RGBA with straight alpha, whose transparent pixels keep the photo's colour. `mask` is
 * 8-bit grey, 255 inside and 0 outside. Either may be NULL, as may `params` and `progress`. */
QD_API qd_status qd_cutout(qd_context *context, const qd_image *image,
                           const qd_cutout_params *params, qd_progress_fn progress, void *user,
                           qd_image *object, qd_image *mask);

/* The job's picture is the object. It has one more iteration than fits, for the detail. */
QD_API qd_status qd_cutout_create(qd_context *context, const qd_image *image,
                                  const qd_cutout_params *params, qd_job **job);

/* Paints one more stroke with a round brush, through `count` points that are pairs of x and y. Then
 * run the job again. It keeps the photo on its device and the mask that the box or the map gave,
 * and ends as a new job with all the strokes would. After a refusal it is as it was. */
QD_API qd_status qd_cutout_add_stroke(qd_job *job, qd_stroke kind, const double *points, int count,
                                      double radius);

/* The same, but all the strokes are replaced, as for an undo. NULL removes them. */
QD_API qd_status qd_cutout_set_strokes(qd_job *job, const qd_image *strokes);

QD_API qd_status qd_cutout_mask(qd_job *job, qd_image *mask);

/* The object's opacity, as grey of the photo's sample type. */
QD_API qd_status qd_cutout_alpha(qd_job *job, qd_image *alpha);

/* ---- Image primitives ----------------------------------------------------------------------- */

/* Each has a call on images and a call on frames, whose output may be its input. NULL `params`
 * means the defaults, and the presets are the same. Beyond its border, an image repeats its last
 * pixel. */

#define QD_MAX_KERNEL_SIDE 63

/* Set one of the first five, which are 0 or NULL by default. With none, the image is copied. */
typedef struct qd_filter_params {
    size_t size;
    double gaussian; /* sigma, up to 100; the kernel ends at four times that */
    int box;         /* the radius of a square mean, up to 400 */
    int median;      /* the radius of a square median of each channel, up to 31 */
    int equalize;    /* nonzero levels the histogram of the luma, and keeps the chroma */
    /* Weights, as float grey. They lie on the image as they are, not mirrored, with the one at
     * (width / 2, height / 2) on the pixel. Alpha is left as it is. */
    const qd_image *kernel;
    double gain;   /* multiplies the kernel; default 1 */
    double offset; /* is added to the kernel's result, on a 0-255 scale; default 0 */
} qd_filter_params;

QD_API void qd_filter_defaults(qd_filter_params *params, size_t size, qd_preset preset);

/* The result has the input's channels and sample type. Blurs weigh colours by their alpha. */
QD_API qd_status qd_filter(qd_context *context, const qd_image *image,
                           const qd_filter_params *params, qd_image *filtered);
QD_API qd_status qd_filter_frame(qd_frame *frame, const qd_filter_params *params,
                                 qd_frame *filtered);

/* Edges and corners are found in the luma, read as superpixels read colours. */

/* The thresholds are heights of a sharp step, on a 0-255 scale. */
typedef struct qd_edges_params {
    size_t size;
    double alpha; /* of Deriche's filter; less smooths more; default 1 */
    double low;   /* an edge goes on while it is above this; default 25 */
    double high;  /* and must be above this somewhere; default 50 */
} qd_edges_params;

QD_API void qd_edges_defaults(qd_edges_params *params, size_t size, qd_preset preset);

/* The result is 8-bit grey: lines of 255, a pixel wide, on 0. */
QD_API qd_status qd_edges(qd_context *context, const qd_image *image, const qd_edges_params *params,
                          qd_image *edges);
QD_API qd_status qd_edges_frame(qd_frame *frame, const qd_edges_params *params, qd_frame *edges);

typedef enum qd_corner_measure {
    QD_MEASURE_BOUGUET = 0, /* the smaller eigenvalue of the structure tensor */
    QD_MEASURE_HARRIS       /* its determinant - harris_k * its trace squared */
} qd_corner_measure;

typedef struct qd_corners_params {
    size_t size;
    qd_corner_measure measure; /* default Bouguet */
    int count;                 /* at most; default 10000 */
    double sigma;              /* of the window that the tensor is averaged over; default 1.5 */
    double harris_k;           /* default 0.04 */
    double quality;            /* the least strength, as a share of the greatest; default 0.05 */
    double spacing;            /* the least distance between two corners, in pixels; default 5 */
} qd_corners_params;

/* x runs right and y down, from the centre of the top left pixel. */
typedef struct qd_corner {
    float x, y, strength;
} qd_corner;

/* Strongest first. */
typedef struct qd_corner_list {
    int count;
    qd_corner *corners;
} qd_corner_list;

QD_API void qd_corners_defaults(qd_corners_params *params, size_t size, qd_preset preset);

/* The CPU chooses among the candidates, on any device. Release the list with the call below. */
QD_API qd_status qd_corners(qd_context *context, const qd_image *image,
                            const qd_corners_params *params, qd_corner_list *list);
QD_API qd_status qd_corners_frame(qd_frame *frame, const qd_corners_params *params,
                                  qd_corner_list *list);
QD_API void qd_corner_list_free(qd_corner_list *list);

/* ---- Template matching and spectra ---------------------------------------------------------- */

typedef enum qd_correlation {
    QD_CORRELATION_AUTO = 0, /* the faster of these two, which give the same scores */
    QD_CORRELATION_DIRECT,
    QD_CORRELATION_FFT
} qd_correlation;

typedef struct qd_match_params {
    size_t size;
    /* At most. The default, QD_AUTO, is all that reach the threshold or, if that is 0, the best and
     * all that score 0.8. */
    int count;
    qd_correlation correlation; /* default QD_CORRELATION_AUTO */
    double threshold;           /* the least score; default 0 */
    double overlap; /* the share of its box that a match may have under a better one; default 0.3 */
} qd_match_params;

/* Where the template's top left pixel lies, and the normalised cross-correlation, up to 1. */
typedef struct qd_match_place {
    float x, y, score;
} qd_match_place;

/* Best first. */
typedef struct qd_match_list {
    int count;
    qd_match_place *matches;
} qd_match_list;

QD_API void qd_match_defaults(qd_match_params *params, size_t size, qd_preset preset);

/* Finds a template, `pattern`, without its transparent pixels. `scores` may be NULL; it gets a
 * float for each place where the template fits. For a video, feed one job both inputs for each
 * frame: it keeps the template's transform. Release the list with the call below. */
QD_API qd_status qd_match(qd_context *context, const qd_image *image, const qd_image *pattern,
                          const qd_match_params *params, qd_match_list *list, qd_image *scores);
QD_API void qd_match_list_free(qd_match_list *list);

/* The Fourier transform of each colour channel, in the image's own units and with frequency 0
 * first. `transform` is height x width x 2 or 6 floats: each channel's real and imaginary part.
 * `magnitude` is its centred logarithm, in 8-bit grey. Either may be NULL. */
QD_API qd_status qd_spectrum(qd_context *context, const qd_image *image, qd_array *transform,
                             qd_image *magnitude);

/* ---- Vertebrae ------------------------------------------------------------------------------ */

typedef struct qd_vertebrae_params {
    size_t size;
    double threshold; /* the least score of a spine; default 0.75 */
} qd_vertebrae_params;

/* In pixels, with coordinates as for corners. */
typedef struct qd_vertebra {
    float x, y, width, height; /* its centre, and its size before it is tilted */
    float angle;               /* of its end plates, in degrees clockwise */
} qd_vertebra;

typedef struct qd_spine {
    int count;
    qd_vertebra *vertebrae; /* from the top */
    double cobb_angle;      /* the largest between two of them, in degrees */
    double score;           /* of the best chain of discs, even if that is under the threshold */
} qd_spine;

QD_API void qd_vertebrae_defaults(qd_vertebrae_params *params, size_t size, qd_preset preset);

/* For a front X-ray with the head at the top; this is not a medical device. A picture with no spine
 * gives a count of 0, and a notice. The CPU finds the best paths, on any device. Release the spine
 * with the call below. */
QD_API qd_status qd_vertebrae(qd_context *context, const qd_image *xray,
                              const qd_vertebrae_params *params, qd_spine *spine);
QD_API void qd_spine_free(qd_spine *spine);

/* ---- Motion --------------------------------------------------------------------------------- */

/* These jobs are fed a video, frame by frame, and have nothing to step. After each frame,
 * qd_job_picture() and the method's own call give its result, and the report counts it as an
 * iteration, and always says "completed". NULL `params` means the defaults. Coordinates are as for
 * corners. */

typedef enum qd_background {
    QD_BACKGROUND_PREVIOUS = 0, /* the frame before */
    QD_BACKGROUND_MIXTURE       /* three Gaussians at each pixel, which adapt */
} qd_background;

typedef struct qd_silhouette_params {
    size_t size;
    qd_background background; /* default mixture, or previous in the paper preset */
    /* The least RMS difference from the previous frame, on a 0-255 scale. The default is 15. */
    double threshold;
    double deviations; /* within which a pixel matches a Gaussian; default 3.5 */
    double rate;       /* what stays for 0.36 / rate frames becomes background; default 0.005 */
    int opening;       /* the radius of the specks that are removed; default 1 */
    int closing;       /* and of the gaps that are then filled; default 2 */
} qd_silhouette_params;

QD_API void qd_silhouette_defaults(qd_silhouette_params *params, size_t size, qd_preset preset);

/* Its picture is 8-bit grey: 255 on what moves, and 0 elsewhere. */
QD_API qd_status qd_silhouette_create(qd_context *context, const qd_silhouette_params *params,
                                      qd_job **job);

typedef enum qd_flow_method {
    QD_FLOW_AUTO = 0,    /* variational, unless `sigma` or `damping` is not its default */
    QD_FLOW_VARIATIONAL, /* the minimum of an energy, with a search for large moves */
    QD_FLOW_LUCAS_KANADE /* a fit over a window round each pixel */
} qd_flow_method;

typedef struct qd_flow_params {
    size_t size;
    double sigma; /* of Lucas-Kanade's window; default 2.5 */
    /* Its pull toward the neighbours' flow, where there is no texture. The default is 0.2. */
    double damping;
    int iterations;        /* at each level of the pyramid; default 4 */
    double full_speed;     /* at which the colours saturate; default 0, for the fastest so far */
    qd_flow_method method; /* default auto; Lucas-Kanade in the paper preset, and before 0.2 */
    double smoothness;     /* the price of a change in variational flow; default 1 */
} qd_flow_params;

QD_API void qd_flow_defaults(qd_flow_params *params, size_t size, qd_preset preset);

/* Dense optical flow. Its picture is 8-bit RGB: hue for direction, and white for rest. */
QD_API qd_status qd_flow_create(qd_context *context, const qd_flow_params *params, qd_job **job);

/* Two float channels: how far right and down each pixel of the frame before moved to reach the
 * latest. Zeros after the first frame. */
QD_API qd_status qd_flow_field(qd_job *job, qd_image *field);

/* 8-bit grey: 255 where a pixel of the frame before is hidden in the latest or has left it, or
 * where the flow back disagrees for another reason. */
QD_API qd_status qd_flow_occlusion(qd_job *job, qd_image *mask);

typedef struct qd_interpolate_params {
    size_t size;
    double at;         /* from 0 at the frame before to 1 at the latest; default 0.5 */
    double smoothness; /* of the flow; default 0.7 */
    int iterations;    /* of the flow; default 3 */
    int ignore_cuts;   /* nonzero blends even frames that show different scenes; default 0 */
} qd_interpolate_params;

QD_API void qd_interpolate_defaults(qd_interpolate_params *params, size_t size, qd_preset preset);

/* Its picture is a frame between the last two, in their channels and depth; or across a cut, the
 * nearer one. qd_job_seek() gives other times, and qd_encoder_retime() makes a video of them. */
QD_API qd_status qd_interpolate_create(qd_context *context, const qd_interpolate_params *params,
                                       qd_job **job);

typedef struct qd_track_params {
    size_t size;
    int count;        /* of points, at most; default 1000 */
    double quality;   /* of a new corner, as in qd_corners_params; default 0.01 */
    double spacing;   /* of a new corner from any other point; default 7 */
    int radius;       /* of the window round a point; default 7 */
    int iterations;   /* at most, at each level of the pyramid; default 10 */
    double max_error; /* a point is lost if tracking it back misses by more pixels; default 1 */
} qd_track_params;

typedef struct qd_track_point {
    int64_t id; /* from 0, and never used again once the point is lost */
    float x, y;
} qd_track_point;

QD_API void qd_track_defaults(qd_track_params *params, size_t size, qd_preset preset);

/* Follows corners, and none across a cut. Its picture is the frame in colour, with each point and
 * its trail. To follow chosen points in their place, give qd_job_feed_inputs() the array "points"
 * with the first frame. Their ids are their rows, and the log gets a notice of each that is lost.
 */
QD_API qd_status qd_track_create(qd_context *context, const qd_track_params *params, qd_job **job);

/* Those of the latest frame, by rising id. They are the job's, until it is next fed. */
QD_API qd_status qd_track_points(qd_job *job, const qd_track_point **points, int *count);

typedef struct qd_events_params {
    size_t size;
    int regions;      /* about how many the frame is divided into; default 150 */
    double threshold; /* the score above which a frame is an event; default 1.25 */
} qd_events_params;

/* Later versions may add fields at the end. */
typedef struct qd_event {
    double score; /* the motion as a multiple of what is normal, for its place and direction */
    int is_event; /* 0 or 1 */
    int x, y, width, height; /* round the most surprising region; zeros if it is no event */
} qd_event;

QD_API void qd_events_defaults(qd_events_params *params, size_t size, qd_preset preset);

/* Finds unusual motion. Its picture is the frame in colour, with the event's box. */
QD_API qd_status qd_events_create(qd_context *context, const qd_events_params *params,
                                  qd_job **job);

/* As qd_job_feed(), for the frames of a normal clip. It needs at least 6 of them first. Going from
 * one of the two calls to the other starts a new clip. */
QD_API qd_status qd_events_learn(qd_job *job, const qd_image *frame);

/* Of the latest frame that was fed. It is the job's, until it is next fed. */
QD_API qd_status qd_events_latest(qd_job *job, const qd_event **event);

typedef struct qd_shots_params {
    size_t size;
    /* The least change at a cut, where 1 is for frames with nothing in common. Default 0.4. */
    double threshold;
    double ratio;         /* and as a multiple of the usual change just before; default 2.5 */
    int longest_flash;    /* in frames; default 5 */
    int longest_dissolve; /* likewise; default 100 */
} qd_shots_params;

QD_API void qd_shots_defaults(qd_shots_params *params, size_t size, qd_preset preset);

/* Finds cuts, dissolves and fades. Its picture is the thumbnail that frames are compared by. */
QD_API qd_status qd_shots_create(qd_context *context, const qd_shots_params *params, qd_job **job);

/* The first frame of each shot so far. They are the job's, until it is next fed. The latest can
 * be moved or taken back, as further frames show a flash or the rest of a dissolve or a fade. */
QD_API qd_status qd_shots_starts(qd_job *job, const int **starts, int *count);

/* ---- Stereo --------------------------------------------------------------------------------- */

typedef struct qd_stereo_params {
    size_t size;
    /* How many whole disparities are searched. The default, QD_AUTO, ends a third of
     * the width above 0, or above `min_disparity` if that is more. */
    int disparities;
    int min_disparity; /* the first of them, of either sign; default 0 */
    int step_penalty;  /* for neighbours that are one disparity apart, up to 200; default 12 */
    int jump_penalty;  /* and further apart, where there is no edge, up to 200; default 80 */
    double max_error;  /* of the left-right check, in pixels; default 1 */
} qd_stereo_params;

QD_API void qd_stereo_defaults(qd_stereo_params *params, size_t size, qd_preset preset);

/* Matches a rectified pair of one size. `disparity` is float grey: a pixel at x on the left is at
 * x - disparity on the right. `occlusion` may be NULL. It is 8-bit grey: 255 where the left-right
 * check failed, and the disparity is that of the farther surface beside the pixel. For notices of
 * a wrong range or swapped pictures, make a job of the method "stereo", and review it. */
QD_API qd_status qd_stereo(qd_context *context, const qd_image *left, const qd_image *right,
                           const qd_stereo_params *params, qd_image *disparity,
                           qd_image *occlusion);
QD_API qd_status qd_stereo_frame(qd_frame *left, qd_frame *right, const qd_stereo_params *params,
                                 qd_frame *disparity);

/* ---- Retrieval ------------------------------------------------------------------------------ */

#define QD_MAX_ITEMS 16384
#define QD_DESCRIPTOR_LENGTH 224
#define QD_STRUCTURED_LENGTH 480

/* A descriptor says what a photo or a video looks like. Its first 128 values are the colours, by
 * BIC; a video's edges and motion follow, where a photo has zeros. Transparent pixels do not count,
 * and deep data is stretched as for superpixels. */
QD_API qd_status qd_describe(qd_context *context, const qd_image *photo,
                             float descriptor[QD_DESCRIPTOR_LENGTH]);

/* The same, followed by the photo's structure: its brightness on a grid of 16x16, which a grey,
 * resized or brightened copy shares. To stand beside these, a video's descriptor ends in zeros. */
QD_API qd_status qd_describe_structure(qd_context *context, const qd_image *photo,
                                       float descriptor[QD_STRUCTURED_LENGTH]);

/* For a video: a job that is fed its frames, as the motion jobs are, and has no picture. */
QD_API qd_status qd_describe_create(qd_context *context, qd_job **job);

/* Of the frames so far. */
QD_API qd_status qd_describe_result(qd_job *job, float descriptor[QD_DESCRIPTOR_LENGTH]);

/* The distance from item i to item j is values[i * count + j]. It can describe your own memory. */
typedef struct qd_matrix {
    int count;
    float *values;
} qd_matrix;

/* A list for each query, best first: that of query i begins at items[i * length]. */
typedef struct qd_ranks {
    int count, length;
    int *items;
} qd_ranks;

/* Only for those that the library filled in. They are left empty. */
QD_API void qd_matrix_free(qd_matrix *matrix);
QD_API void qd_ranks_free(qd_ranks *ranks);

/* The names of items, such as their files. */
typedef struct qd_names {
    char **names;
    int count;
} qd_names;

/* Only for those that the library filled in. They are left empty. */
QD_API void qd_names_free(qd_names *names);

/* UDLF's text files. Matrices and ranks can be NumPy's .npy too, and what is read can be gzip. */
QD_API qd_status qd_matrix_load(qd_context *context, const char *path, qd_matrix *matrix);
QD_API qd_status qd_matrix_save(qd_context *context, const char *path, const qd_matrix *matrix);

/* As text, the lists have the items' names, unless `names` is NULL or empty. */
QD_API qd_status qd_ranks_save(qd_context *context, const char *path, const qd_ranks *ranks,
                               const qd_names *names);

/* A name on each line. The file must have exactly `count` of them. */
QD_API qd_status qd_names_load(qd_context *context, const char *path, int count, qd_names *names);
QD_API qd_status qd_names_save(qd_context *context, const char *path, const qd_names *names);

/* Reads lines of NAME:CLASS, and numbers the class of each of `count` items. If `items` is NULL or
 * empty, the names are the items' numbers, from 0 or 1; or else the lines are in the items' order.
 */
QD_API qd_status qd_classes_load(qd_context *context, const char *path, const qd_names *items,
                                 int count, int *classes);

/* The L1 distances between `count` descriptors, ours or your own, which follow each other in
 * memory. Each has `length` values, up to 8192. */
QD_API qd_status qd_distances(qd_context *context, const float *descriptors, int count, int length,
                              qd_matrix *distances);

/* The distance from a query to each of any number of descriptors, as `quadrille search` has it. All
 * have QD_STRUCTURED_LENGTH values. A descriptor is near if the query's structure matches a part of
 * its own; a query whose structure is all zeros is compared by L1 over the values before that. */
QD_API qd_status qd_search(qd_context *context, const float *query, const float *descriptors,
                           int count, float *distances);

/* What `quadrille index` saves for `search`. It can describe your own memory. This one is final. */
typedef struct qd_index {
    qd_names names;     /* of the files */
    float *descriptors; /* QD_STRUCTURED_LENGTH values for each */
    int64_t *stamps;  /* two for each: its size, and its time of change in nanoseconds since 1970 */
    qd_names sources; /* the files and folders in which to look for changes; if none, `names` */
    char *folder;     /* that relative names start from; NULL for the current one */
} qd_index;

/* Loading looks for the folder, which may have moved with the file, but checks no stamps. */
QD_API qd_status qd_index_load(qd_context *context, const char *path, qd_index *index);
QD_API qd_status qd_index_save(qd_context *context, const char *path, const qd_index *index);

/* Only for one that the library filled in. It is left empty. */
QD_API void qd_index_free(qd_index *index);

/* Re-ranking by contextual spaces. An iteration, for K from first_k to last_k, is
 *
 *     A'[i, l] = sqrt((A[i, l] / K)^2 + (a weighted mean of A[j, l], j the K nearest to i)^2)
 *     A = min(A', its transpose), with a zero diagonal
 *
 * K stops at the number of other items. The job has no picture and no energy.
 *
 * The diffusion variant is not the paper's, and is more accurate. R is the square root of the
 * distances in units of each item's scale, which is its mean distance to its 3 k nearest. In an
 * iteration, W links each item to its 2 k nearest, with weights that fall with the ranks that the
 * two give each other and sum to alpha; S = transpose(W (S + I)), 16 times from S = 0; and
 *
 *     A = R / (0.0001 + S, made symmetric with a unit diagonal)
 *
 * A parameter of another variant that is not at its default gives a notice. */

typedef enum qd_rerank_variant {
    QD_VARIANT_MODIFIED = 0, /* the neighbours are found once */
    QD_VARIANT_ORIGINAL,     /* and again after each iteration */
    QD_VARIANT_DIFFUSION
} qd_rerank_variant;

typedef struct qd_rerank_params {
    size_t size;
    qd_rerank_variant variant; /* default modified */
    int first_k;               /* default 1 */
    int last_k;                /* up to 1000; larger classes want more; default 8 */
    int top;                   /* the length of each ranked list; default 0, for all items */
    /* For diffusion, in place of first_k and last_k. */
    int neighbors;  /* k, up to 300; larger classes want more; default 10 */
    int iterations; /* default 2 */
    double alpha;   /* from 0.1 to 1; default 0.95 */
} qd_rerank_params;

/* The presets are the same. */
QD_API void qd_rerank_defaults(qd_rerank_params *params, size_t size, qd_preset preset);

/* Distances must be finite and not negative. If one side of the diagonal is all zeros, the other is
 * mirrored, with a notice. `params`, `progress`, `ranks` and `reranked` (the new distances) may
 * each be NULL. */
QD_API qd_status qd_rerank(qd_context *context, const qd_matrix *distances,
                           const qd_rerank_params *params, qd_progress_fn progress, void *user,
                           qd_ranks *ranks, qd_matrix *reranked);

QD_API qd_status qd_rerank_create(qd_context *context, const qd_matrix *distances,
                                  const qd_rerank_params *params, qd_job **job);

/* By the current distances. A list begins with its query, and ties go to the lower index. The CPU
 * sorts, on any device, which adds to the report's seconds. */
QD_API qd_status qd_rerank_ranks(qd_job *job, qd_ranks *ranks);

QD_API qd_status qd_rerank_matrix(qd_job *job, qd_matrix *distances);

/* Mean average precision, in percent, given a class for each item. A query is its own first hit,
 * and an item that a shortened list lacks is a miss. */
QD_API qd_status qd_ranks_score(qd_context *context, const qd_ranks *ranks, const int *classes,
                                double *percent);

#ifdef __cplusplus
}
#endif

#endif
