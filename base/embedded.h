#pragma once

/* A text file compiled into the program by fabricast_embed() in CMake. */
typedef struct {
    const char *name;
    const char *text;
} FcEmbeddedFile;
