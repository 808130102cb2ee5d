/* Finds the keys of compiled sites, which are kept apart so that the sites take no room in the
 * executable, and no memory until they are used. */
#include "model.h"

static bool has_site(const SpUnit *unit, const SpSite *site) {
    return (uintptr_t)site - (uintptr_t)unit->sites < unit->site_count * sizeof *site;
}

uintptr_t sp_find_site_key(SpSite *site) {
    /* A site is usually in the same unit as the last one. */
    static uint64_t index;
    while (!has_site(sp_program.units[index], site)) {
        index = index + 1 < sp_program.unit_count ? index + 1 : 0;
    }
    const SpUnit *unit = sp_program.units[index];
    uintptr_t key = unit->site_keys[site - unit->sites];
    /* Start-up uses most of its sites once, and each page of them that it wrote would be kept. */
    if (!sp_is_booting) {
        site->key = key;
    }
    return key;
}
