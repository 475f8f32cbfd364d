#include <stdio.h>

int main(void) {
    puts("fabricast " FC_VERSION);
    return 0;
}
