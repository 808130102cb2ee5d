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

/* Returns whether TZ has changed. Only then does it run tzset, which makes a system call. */
static bool follow_zone_variable(void) {
    static char *last;
    const char *zone = getenv("TZ") ?: "/etc/localtime";
    if (last != NULL && strcmp(last, zone) == 0) {
        return false;
    }
    free(last);
    last = strdup(zone);
    tzset();
    return true;
}

static SpValue facts_at(time_t seconds) {
    struct tm fields = {.tm_zone = "UTC"};
    localtime_r(&seconds, &fields);
    SpValue name = (SpValue)sp_new_ascii_string(fields.tm_zone, strlen(fields.tm_zone));
    SpValue facts[] = {sp_fixnum(fields.tm_gmtoff), sp_bool(fields.tm_isdst > 0), name};
    return sp_array_of(facts, 3);
}

/* Most questions are about the same second as the last. */
Array sp_time_local_zone(Int seconds) {
    static SpValue last_facts;
    static Int last_seconds;
    if (last_facts == SP_NONE) {
        sp_add_roots(&last_facts, 1);
    }
    if (follow_zone_variable() || seconds != last_seconds) {
        last_facts = facts_at(seconds);
        last_seconds = seconds;
    }
    return (SpArray *)last_facts;
}
