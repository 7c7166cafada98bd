/* Shows a running program's arrays in Warpglass. Link warpglass::show, which needs no OpenGL and no CUDA Toolkit.
 * Any thread may make any call. Only a mistake in a call is bad input. A failure of the viewer, a limit that has been
 * reached, or a lack of memory gives one line on standard error. */
#ifndef WARPGLASS_SHOW_H
#define WARPGLASS_SHOW_H

#include <stddef.h>
#include <stdint.h>

#define WARPGLASS_SHOW_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum warpglass_status {
    WARPGLASS_BAD_INPUT = -1, /* warpglass_error() names the cause */
    WARPGLASS_OK = 0,
    WARPGLASS_SKIPPED = 1,   /* the call was not copied, as when that would take more than the share of time */
    WARPGLASS_CAPTURING = 2, /* the stream is capturing a CUDA graph, and got nothing but the work of "keep" */
    WARPGLASS_TIMED_OUT = 3,
    WARPGLASS_FAILED = 4 /* warpglass_error() names the cause, and the program can go on */
} warpglass_status;

typedef enum warpglass_type {
    WARPGLASS_UINT8,
    WARPGLASS_INT8,
    WARPGLASS_UINT16,
    WARPGLASS_INT16,
    WARPGLASS_UINT32,
    WARPGLASS_INT32,
    WARPGLASS_UINT64,
    WARPGLASS_INT64,
    WARPGLASS_FLOAT16,
    WARPGLASS_FLOAT32,
    WARPGLASS_FLOAT64,
    WARPGLASS_BFLOAT16,
    WARPGLASS_BOOL,
    WARPGLASS_COMPLEX64,
    WARPGLASS_COMPLEX128
} warpglass_type;

typedef enum warpglass_memory {
    WARPGLASS_ANY_MEMORY, /* the CUDA driver is asked, if the program has loaded it */
    WARPGLASS_HOST_MEMORY,
    WARPGLASS_CUDA_MEMORY
} warpglass_memory;

typedef enum warpglass_flag {
    /* The call is never skipped. Use it for the last call of a long loop. */
    WARPGLASS_ALWAYS = 1,
    /* Returns only when the copy has run. Use it when the stream that writes the array next is unknown. */
    WARPGLASS_AWAIT_COPY = 2,
    /* The call is checked, and counts as skipped. Use it for data that cannot be read just now, which may be NULL. */
    WARPGLASS_SKIP = 4,
    /* The call is only checked, as after warpglass_wants() has skipped it. The data may be NULL. */
    WARPGLASS_CHECK_ONLY = 8
} warpglass_flag;

typedef struct warpglass_array {
    const void* data;       /* the element whose indices are all 0 */
    int32_t type;           /* a warpglass_type */
    int32_t rank;           /* 0 for a number, and at most 8 */
    const int64_t* shape;   /* one length for each axis; a 0 makes an empty tile */
    const int64_t* strides; /* in bytes, of any sign; NULL if the last axis is fastest and there are no gaps */
    void* stream;           /* the cudaStream_t that writes a device array; NULL is the legacy default stream */
    int32_t memory;         /* a warpglass_memory */
} warpglass_array;

/* A parameter of the view, as --set takes it or in matplotlib's spelling. One that is left out has its default.
 * "keep" and "limit" are for warpglass_first_not_finite(). */
typedef struct warpglass_parameter {
    const char* key;
    const char* value;
} warpglass_parameter;

/* A parameter whose value is one element in host or device memory. It is read as an array is, without waiting. */
typedef struct warpglass_number_parameter {
    const char* key;
    const warpglass_array* value;
} warpglass_number_parameter;

/* The figures of an array that is shown only in a reduced form. The first three are of its finite values. */
typedef struct warpglass_totals {
    double min, max, sum;
    int64_t finite, nan, infinite;
} warpglass_totals;

/* Zero is the default of every field, here and in warpglass_settings. */
typedef struct warpglass_options {
    /* "plot", "histogram", "image", "grid", "labels", "vectors", "volume", "points", "lines", "boxes" or "mesh". By
     * default the shape decides. */
    const char* kind;
    const warpglass_array* values; /* one value or one colour for each point or vertex, or a class for each box */
    const warpglass_array* faces;  /* for a mesh: rows of three or four indices */
    const warpglass_parameter* parameters;
    size_t parameter_count;
    uint32_t flags; /* of warpglass_flag */
    const warpglass_number_parameter* number_parameters;
    size_t number_parameter_count;
    const char* note;                /* for a corner of the tile, such as "local shard"; at most 120 bytes are kept */
    const double* origin;            /* x, y and z of the middle of a field's or a volume's first sample */
    const double* spacing;           /* between its samples along x, y and z; none is 0 */
    const warpglass_array* segments; /* for lines: rows of two indices; without them, the positions are paths */
    const warpglass_array* vectors;  /* for points: an arrow for each */
    const warpglass_array* texts;    /* for boxes: a row of UTF-8 bytes for each, padded with zeros */
    const int64_t* step;             /* of this call alone, in place of that of warpglass_step() */
    const warpglass_totals* totals;  /* The tile gives these, in place of those of the array. */
    double call_time; /* on CLOCK_MONOTONIC, when the caller began to prepare the call, so that this time counts */
} warpglass_options;

typedef struct warpglass_settings {
    const char* viewer;         /* "auto", "window", "browser", "none" or "off"; by default WARPGLASS_VIEWER */
    const char* name;           /* of the program, for the panel; only the first start takes it */
    const char* const* command; /* the words that run the app, ending in NULL; by default "warpglass" on the PATH */
    double share;               /* of the program's time that watching may take, up to 1 */
    double fps;                 /* holds the pace at this rate, whatever it costs */
    int32_t is_worker;          /* another process of the job has the viewer, so only one that is named here opens */
    int32_t link_descriptor;    /* a file that the user alone reads, for a server's link; by default a terminal */
} warpglass_settings;

/* What a screenshot or a film shows. Zero is the default of every field. */
typedef struct warpglass_picture {
    int32_t width, height; /* before the scale; by default the viewer's own */
    const char* name;      /* of the one array or group to show */
    const char* theme;     /* "dark" or "light" */
    double scale; /* enlarges the picture with its text and lines, from 0.5 to 16; by default 1, and 3 for a PDF */
} warpglass_picture;

/* A camera that looks at a target and has no roll, in the units of the data. */
typedef struct warpglass_pose {
    double position[3], target[3];
    double fov;       /* vertical, from 1 to 120 degrees */
    int32_t has_y_up; /* or else z */
} warpglass_pose;

typedef struct warpglass_camera {
    warpglass_pose pose;
    double world_from_view[4][4]; /* in rows; the camera looks along its -z, with y up */
    int32_t width, height;        /* of the tile's drawing area, in pixels; 640x480 until a viewer has said */
    int32_t has_moved;            /* since the last call for this name */
} warpglass_camera;

typedef struct warpglass_click {
    double position[3]; /* in the coordinates of the data */
    int64_t index[8];   /* of the element there, without the axis of its channels or coordinates */
    int32_t axes;       /* of the position: 2 or 3 */
    int32_t rank;       /* of the index; 0 if no element lies there */
    int32_t button;     /* 0 is the left one, 1 the right and 2 the middle */
} warpglass_click;

typedef struct warpglass_found {
    char name[128];
    char within[16]; /* "values" or "vectors" if it is among those of geometry; otherwise empty */
    int64_t step;
    int64_t index[8]; /* of the first bad element, with the last axis fastest */
    int32_t rank;
    double value;
} warpglass_found;

typedef struct warpglass_figures {
    double calls_per_second;  /* of the name that is shown most often */
    double frames_per_second; /* that the viewer draws from new arrays */
    double cost;              /* the estimated share of the program's time that watching takes */
    double latency;           /* the mean seconds from a call to its pixels */
    uint64_t device_bytes;    /* that hold copies */
    uint64_t host_bytes;
    int32_t is_watched;
} warpglass_figures;

/* Listens for viewers, and starts one without waiting for it. The first use of any other call does this with the
 * defaults. A later start changes the pace, and opens a viewer of the kind last named if there is none. With "off",
 * every call only checks its arguments, and nothing can attach. The settings may be NULL. */
WARPGLASS_SHOW_API warpglass_status warpglass_start(const warpglass_settings* settings);
WARPGLASS_SHOW_API int warpglass_is_off(void);

/* Copies an array for the viewer, and waits for neither the viewer nor the GPU. A device array is copied on its stream
 * and a host array during the call, so either may be overwritten or freed next. The arrays of one pass of a loop are
 * copied together or skipped together. An array of one element joins a curve, and is never skipped. The options may be
 * NULL. */
WARPGLASS_SHOW_API warpglass_status warpglass_show(const char* name, const warpglass_array* array,
                                                   const warpglass_options* options);

/* The calls that follow belong to this step. Until the first, a name's step is its own count of calls, from 0. A number
 * at a lower step than its curve's last starts that curve again from there. */
WARPGLASS_SHOW_API warpglass_status warpglass_step(int64_t step);

/* Forgets one name, which need not exist, or all of them. */
WARPGLASS_SHOW_API warpglass_status warpglass_remove(const char* name);
WARPGLASS_SHOW_API warpglass_status warpglass_clear(void);

/* Lets the next calls all be copied for a while, as the first ones are. It suits the start of a notebook's cell. */
WARPGLASS_SHOW_API void warpglass_renew_allowance(void);

/* A new stream on this CUDA device that waits for no other. It serves DLPack, where the array's owner makes a given
 * stream wait for its writes. */
WARPGLASS_SHOW_API warpglass_status warpglass_create_stream(int device, void** stream);

/* For an array that is costly to prepare; a number need not ask. WARPGLASS_OK means that warpglass_show() should
 * follow. WARPGLASS_SKIPPED counts as a skipped call of it. */
WARPGLASS_SHOW_API warpglass_status warpglass_wants(const char* name);

/* Controls in the viewer's panel. `value` holds the initial value, and receives the current one. A slider keeps
 * its last range through calls whose range is empty or not finite. */
WARPGLASS_SHOW_API warpglass_status warpglass_slider(const char* name, double* value, double min, double max,
                                                     int is_whole);
WARPGLASS_SHOW_API warpglass_status warpglass_checkbox(const char* name, int* value);
/* Gives 1 once for each press. */
WARPGLASS_SHOW_API warpglass_status warpglass_button(const char* name, int* was_pressed);

/* The place where Pause holds the program, and Step lets it pass once. A negative time waits without limit. */
WARPGLASS_SHOW_API warpglass_status warpglass_sync(double seconds);

/* Waits until the viewer, or its last tab, is closed. With the viewer "none", one must first have attached. */
WARPGLASS_SHOW_API warpglass_status warpglass_wait(double seconds);

/* Waits until a viewer has saved a picture of the arrays. If none is attached, one with no window is started. A width
 * and height of 0 leave the size to the viewer. It warns of any name whose last call was skipped. */
WARPGLASS_SHOW_API warpglass_status warpglass_screenshot(const char* path, int width, int height);

/* The same, with options, which may be NULL. A path that ends in .pdf gets a page whose text is text. */
WARPGLASS_SHOW_API warpglass_status warpglass_save_picture(const char* path, const warpglass_picture* picture);

/* A film, as .mp4, .mkv, .mov or .webm, or as numbered .png files. Until it is finished no call is skipped, and each
 * frame waits until a viewer has drawn the newest arrays. The options may be NULL. */
WARPGLASS_SHOW_API warpglass_status warpglass_start_film(const char* path, const warpglass_picture* picture,
                                                         int frames_per_second);
WARPGLASS_SHOW_API warpglass_status warpglass_add_frame(const char* path);
WARPGLASS_SHOW_API warpglass_status warpglass_finish_film(const char* path);

/* The camera of the tile of this array or group. It never waits. On a picture, the mouse orbits from now on, so that
 * the program can render the view. The pose may be NULL. It moves the camera only if it differs from the last one
 * given. */
WARPGLASS_SHOW_API warpglass_status warpglass_get_camera(const char* name, const warpglass_pose* pose,
                                                         warpglass_camera* camera);

/* Gives the next click on that tile, or else WARPGLASS_SKIPPED. The last 64 of each name are kept. */
WARPGLASS_SHOW_API warpglass_status warpglass_get_click(const char* name, warpglass_click* click);

/* A call with the parameter "keep" = N is never skipped: it is checked, and copied into a ring of the last N, on its
 * stream. That works in a captured graph too, where each replay is one step more. At the first value that is not
 * finite, or whose magnitude is past the parameter "limit", all rings freeze. An element that has been NaN since the
 * first call does not count. This gives that find, or else WARPGLASS_SKIPPED. It sees what the GPU has run so far,
 * unless it is to wait for the rest. Removing the name starts the rings again. */
WARPGLASS_SHOW_API warpglass_status warpglass_first_not_finite(int waits, warpglass_found* found);

/* Waits until a viewer has saved the run as a .wgs file: its history, its rings, its curves and its layout. If none is
 * attached, one with no window is started. */
WARPGLASS_SHOW_API warpglass_status warpglass_save(const char* path);

/* The figures of the last half second. */
WARPGLASS_SHOW_API warpglass_status warpglass_get_figures(warpglass_figures* figures);

/* Hands over the last arrays and stops listening. It runs by itself at exit; call it before cudaDeviceReset(). */
WARPGLASS_SHOW_API void warpglass_finish(void);

/* The cause of this thread's last WARPGLASS_BAD_INPUT or WARPGLASS_FAILED. */
WARPGLASS_SHOW_API const char* warpglass_error(void);

#ifdef __cplusplus
}
#endif

#endif
