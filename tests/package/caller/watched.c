/* A C program that saves a picture of its array, and ends after a bad value. */
#include <math.h>
#include <warpglass/show.h>

int main(void) {
    const float field[] = {1, 2, 3, 4, 5, 6};
    const int64_t shape[] = {2, 3};
    const warpglass_array array = {.data = field, .type = WARPGLASS_FLOAT32, .rank = 2, .shape = shape};
    const warpglass_options options = {.flags = WARPGLASS_ALWAYS};
    if (warpglass_show("field", &array, &options) != WARPGLASS_OK) return 1;
    if (warpglass_screenshot("watched.png", 64, 64) != WARPGLASS_OK) return 1;

    const float bad_field[] = {1, 2, 3, 4, INFINITY, 6};
    const warpglass_array bad = {.data = bad_field, .type = WARPGLASS_FLOAT32, .rank = 2, .shape = shape};
    const warpglass_parameter keep = {"keep", "2"};
    const warpglass_options checked = {.parameters = &keep, .parameter_count = 1};
    return warpglass_show("bad", &bad, &checked) != WARPGLASS_OK;
}
