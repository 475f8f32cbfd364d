#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>
#include <string.h>

/* Sanitizers slow SimGrid tenfold, so under them a long grid of cases is thinned. */
#ifdef __SANITIZE_ADDRESS__
#define UNDER_SANITIZERS 1
#else
#define UNDER_SANITIZERS 0
#endif

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        const double value_ = (value), low_ = (low), high_ = (high);                               \
        if (!(value_ >= low_ && value_ <= high_)) {                                                \
            fail_msg("%s is %.12g, outside [%.12g, %.12g]", #value, value_, low_, high_);          \
        }                                                                                          \
    } while (0)

#define assert_close(value, expected, tolerance)                                                   \
    do {                                                                                           \
        const double expected_ = (expected);                                                       \
        assert_between(value, expected_ *(1 - (tolerance)), expected_ *(1 + (tolerance)));         \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (strstr((text), (part)) == NULL) {                                                      \
            fail_msg("'%s' is not in: %s", (part), (text));                                        \
        }                                                                                          \
    } while (0)

#define assert_no_error(error)                                                                     \
    do {                                                                                           \
        if ((error) != NULL) {                                                                     \
            fail_msg("%s", (error)->message);                                                      \
        }                                                                                          \
    } while (0)

#define assert_error_says(error, part)                                                             \
    assert_contains((error) != NULL ? (error)->message : "(no error)", part)
