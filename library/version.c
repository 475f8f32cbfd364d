#include <fabricast.h>

const char *fabricast_version(void) {
    return FC_VERSION;
}
