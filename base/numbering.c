#include "base/numbering.h"

typedef struct {
    uint64_t hash;
    int number_plus_one;
} Slot;

struct FcNumbering {
    Slot *slots;
    size_t capacity;
    int count;
};

FcNumbering *fc_numbering_new(void) {
    FcNumbering *numbering = g_new0(FcNumbering, 1);
    numbering->capacity = 32;
    numbering->slots = g_new0(Slot, numbering->capacity);
    return numbering;
}

void fc_numbering_free(FcNumbering *numbering) {
    g_free(numbering->slots);
    g_free(numbering);
}

static Slot *find_slot(const FcNumbering *numbering, uint64_t hash) {
    const size_t mask = numbering->capacity - 1;
    size_t at = hash & mask;
    while (numbering->slots[at].number_plus_one != 0 && numbering->slots[at].hash != hash) {
        at = (at + 1) & mask;
    }
    return &numbering->slots[at];
}

static void grow(FcNumbering *numbering) {
    g_autofree Slot *old = numbering->slots;
    const size_t old_capacity = numbering->capacity;
    numbering->capacity *= 4;
    numbering->slots = g_new0(Slot, numbering->capacity);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].number_plus_one != 0) {
            *find_slot(numbering, old[i].hash) = old[i];
        }
    }
}

int fc_numbering_add(FcNumbering *numbering, uint64_t hash) {
    if ((size_t)numbering->count * 2 >= numbering->capacity) {
        grow(numbering);
    }
    Slot *slot = find_slot(numbering, hash);
    if (slot->number_plus_one == 0) {
        *slot = (Slot){hash, ++numbering->count};
    }
    return slot->number_plus_one - 1;
}

int fc_numbering_count(const FcNumbering *numbering) {
    return numbering->count;
}
