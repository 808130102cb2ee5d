/* Users and groups. */
#define _GNU_SOURCE
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

static SpValue text(const char *bytes) { return (SpValue)sp_new_string_c(bytes); }

static SpValue user_fields(const struct passwd *user) {
    if (user == NULL) {
        return SP_NIL;
    }
    SpValue fields[] = {text(user->pw_name),     text(user->pw_passwd), sp_fixnum(user->pw_uid),
                        sp_fixnum(user->pw_gid), text(user->pw_gecos),  text(user->pw_dir),
                        text(user->pw_shell)};
    return sp_array_of(fields, sizeof fields / sizeof *fields);
}

static SpValue group_fields(const struct group *group) {
    if (group == NULL) {
        return SP_NIL;
    }
    SpArray *members = sp_new_array(0);
    for (char **member = group->gr_mem; *member != NULL; member++) {
        sp_array_push(members, text(*member));
    }
    SpValue fields[] = {text(group->gr_name), text(group->gr_passwd), sp_fixnum(group->gr_gid),
                        (SpValue)members};
    return sp_array_of(fields, sizeof fields / sizeof *fields);
}

Any sp_user_entry(Any key) {
    if (key == SP_NIL) {
        return user_fields(getpwent());
    }
    return user_fields(sp_fixnum_p(key) ? getpwuid(sp_fixnum_value(key))
                                        : getpwnam(sp_string_to_c((SpString *)key)));
}

Any sp_group_entry(Any key) {
    if (key == SP_NIL) {
        return group_fields(getgrent());
    }
    return group_fields(sp_fixnum_p(key) ? getgrgid(sp_fixnum_value(key))
                                         : getgrnam(sp_string_to_c((SpString *)key)));
}

Void sp_rewind_accounts(Bool of_groups) {
    if (of_groups) {
        endgrent();
    } else {
        endpwent();
    }
}

Int sp_process_set_identity(Bool is_group, Int real, Int effective, Int saved) {
    return sp_outcome(is_group ? setresgid(real, effective, saved)
                               : setresuid(real, effective, saved));
}

Array sp_process_groups(void) {
    int count = getgroups(0, NULL);
    gid_t *ids = sp_zeros((count + 1) * sizeof *ids);
    count = getgroups(count, ids);
    SpArray *groups = sp_new_array(0);
    for (int index = 0; index < count; index++) {
        sp_array_push(groups, sp_fixnum(ids[index]));
    }
    free(ids);
    return groups;
}

Int sp_process_set_groups(Array groups) {
    gid_t *ids = sp_zeros((groups->size + 1) * sizeof *ids);
    for (int64_t index = 0; index < groups->size; index++) {
        ids[index] = sp_fixnum_value(groups->items[index]);
    }
    int64_t result = sp_outcome(setgroups(groups->size, ids));
    free(ids);
    return result;
}
