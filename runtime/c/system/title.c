/* The process's title, which the system reads from where the arguments were put. */
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

#include "system.h"

static char *start;
static size_t room;
static char **first_arguments;

/* The C library passes main's arguments to constructors too. */
__attribute__((constructor)) static void note_arguments(int count, char **arguments) {
    first_arguments = count > 0 ? arguments : NULL;
}

/* The environment's texts follow the arguments', and give more room once they have moved. */
static void claim_room(void) {
    char *end = start = first_arguments[0];
    for (char **argument = first_arguments; *argument == end; argument++) {
        end += strlen(end) + 1;
    }
    for (char **entry = environ; *entry == end; entry++) {
        char *moved = strdup(end);
        if (moved == NULL) {
            break;
        }
        *entry = moved;
        end += strlen(end) + 1;
    }
    room = end - start;
}

Void sp_process_set_title(String title) {
    if (first_arguments == NULL) {
        return;
    }
    if (start == NULL) {
        claim_room();
    }
    memset(start, 0, room);
    memcpy(start, title->bytes, (size_t)title->size < room ? (size_t)title->size : room - 1);
}
