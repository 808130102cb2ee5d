/* The order of an object's variables, where they were not first set in slot order.
 *
 * The instances of a class depart from it in few ways, so the class numbers those, and a header
 * holds the number. An order is an earlier one and one more slot. Order 0 is empty, and the slots
 * that an order does not mention come before it. */
#include "model.h"

/* A header's SP_MOST_SLOTS means that the extras have the order. */
enum { MOST_ORDERS = SP_MOST_SLOTS - 1 };

static uint64_t step_of(uint8_t earlier, uint8_t slot) { return 1 << 16 | earlier << 8 | slot; }
static uint8_t earlier_order(uint64_t step) { return step >> 8; }
static uint8_t last_slot(uint64_t step) { return step; }

static uint8_t order_of(const SpObject *object) {
    return object->header.flags & SP_FLAG_REORDERED ? object->header.second : 0;
}

bool sp_append_to_order(SpObject *object, int64_t slot) {
    SpModule *klass = sp_lookup_class((SpValue)object)->real;
    uint64_t step = step_of(order_of(object), slot);
    uint64_t order = sp_table_get(&klass->next_orders, step);
    if (order == 0) {
        /* A store to a Struct's member takes header.second for a count of slots. */
        if (klass->orders.count == MOST_ORDERS || klass->reserved_slots > 0) {
            return false;
        }
        sp_list_push(&klass->orders, step);
        order = klass->orders.count;
        sp_table_set(&klass->next_orders, step, order);
    }
    object->header.flags |= SP_FLAG_REORDERED;
    object->header.second = order;
    return true;
}

int sp_slots_in_order(const SpObject *object, uint8_t slots[SP_MOST_SLOTS]) {
    const SpList *steps = &sp_lookup_class((SpValue)object)->real->orders;
    bool is_placed[SP_MOST_SLOTS] = {false};
    int count = 0;
    for (int slot = 0; slot < object->header.first; slot++) {
        count += object->slots[slot] != SP_NONE;
    }
    /* From the end, since a variable that was removed and set again is mentioned twice. */
    int unplaced = count;
    for (uint8_t order = order_of(object); order != 0;) {
        uint8_t slot = last_slot(steps->items[order - 1]);
        if (object->slots[slot] != SP_NONE && !is_placed[slot]) {
            is_placed[slot] = true;
            slots[--unplaced] = slot;
        }
        order = earlier_order(steps->items[order - 1]);
    }
    for (int slot = object->header.first; slot-- > 0;) {
        if (object->slots[slot] != SP_NONE && !is_placed[slot]) {
            slots[--unplaced] = slot;
        }
    }
    return count;
}
