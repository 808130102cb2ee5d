/* The wall clock and the local time zone. */
#include "text.h"

#include "../../primitives/time.def"

#include <stdlib.h>
#include <time.h>

Integer sp_time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return sp_integer_from_i64(now.tv_sec * 1000000000 + now.tv_nsec);
}

/* tzset makes a system call, so it runs only when TZ has changed. */
static void follow_zone_variable(void) {
    static char *last;
    const char *zone = getenv("TZ") ?: "/etc/localtime";
    if (last == NULL || strcmp(last, zone) != 0) {
        free(last);
        last = strdup(zone);
        tzset();
    }
}

Array sp_time_local_zone(Int seconds) {
    follow_zone_variable();
    struct tm fields = {.tm_zone = "UTC"};
    localtime_r(&(time_t){seconds}, &fields);
    SpValue name = (SpValue)sp_new_ascii_string(fields.tm_zone, strlen(fields.tm_zone));
    SpValue facts[] = {sp_fixnum(fields.tm_gmtoff), sp_bool(fields.tm_isdst > 0), name};
    return (SpArray *)sp_array_of(facts, 3);
}
