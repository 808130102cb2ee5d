/* Keeps the premises of optimised code, and the gates of its regions, up to date.
 *
 * A premise waits until all its refs are bound. From then on it hangs from its name, and from
 * its owner by name, and is evaluated again whenever that name changes. Until the core has
 * booted, only sealed premises are looked at. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

/* From the Symbol of a path to links of unbound refs, and from a ref to links of the premises
 * and of the regions that wait for it. */
static SpTable refs_by_path;
static SpTable premises_by_ref;
static SpTable regions_by_ref;

static bool has_basic_class;
static bool has_unmarked_values;

/* A premise that has just failed under running code, or NULL. */
static const SpPremise *violated;

#define EACH_UNIT(unit)                                                             \
    for (SpUnit *const *cursor = sp_program.units, *unit;                           \
         cursor < sp_program.units + sp_program.unit_count && (unit = *cursor); cursor++)

/* Links are never freed. */
static SpLink *new_link(void *item, SpLink *next) {
    enum { BATCH = 1024 };
    static SpLink *batch;
    static size_t used = BATCH;
    if (used == BATCH) {
        batch = sp_resize(NULL, BATCH * sizeof *batch);
        used = 0;
    }
    batch[used] = (SpLink){item, next};
    return &batch[used++];
}

static SpLink *links_at(const SpTable *table, uint64_t key) {
    return (SpLink *)sp_table_get(table, key);
}

static void add_link(SpTable *table, uint64_t key, void *item) {
    sp_table_set(table, key, (uintptr_t)new_link(item, links_at(table, key)));
}

static bool is_unbound(const SpClassRef *ref) {
    return ref != NULL && ref->class_id == SP_CLASS_ID_NEVER;
}

static bool is_sealed(const SpPremise *premise) { return premise->call_flags & SP_CALL_SEALED; }

/* ---- Evaluation: each function gives what makes the premise hold, or SP_NONE ---- */

static bool is_method_promised(const SpMethod *method, const SpPremise *premise) {
    switch (premise->kind) {
    case SP_PREMISE_READER:
        return method->kind == SP_METHOD_READER && method->detail == premise->detail->symbol;
    case SP_PREMISE_WRITER:
        return method->kind == SP_METHOD_WRITER && method->detail == premise->detail->symbol;
    default:
        return method->callee.body == premise->body &&
               !(premise->body->flags & SP_BODY_PASSES_KEYWORDS);
    }
}

/* What `super` finds in the method of `premise->after`. */
static SpFound search_after(SpModule *klass, const SpPremise *premise) {
    SpValue name = premise->name->symbol;
    SP_EACH_ANCESTOR(at, klass) {
        const SpMethod *method = (SpMethod *)sp_table_get(&sp_ancestor_module(at)->methods, name);
        if (method != NULL && method->callee.body == premise->after) {
            return (SpFound){sp_search_from(sp_next_ancestor(at), name).method, SP_PUBLIC};
        }
    }
    return (SpFound){NULL, SP_PUBLIC};
}

static SpValue evaluate_method(SpModule *klass, const SpPremise *premise) {
    SpValue name = premise->name->symbol;
    SpFound found;
    if (premise->after != NULL) {
        found = search_after(klass, premise);
    } else if (is_sealed(premise) && !sp_is_booting) {
        found = sp_lookup_sealed(klass, name);
    } else {
        found = sp_search_from((SpAncestor){klass, 0}, name);
    }
    bool is_visible = found.visibility == SP_PUBLIC ||
                      (premise->call_flags & (SP_CALL_IMPLICIT | SP_CALL_VARIABLE));
    bool holds = found.method != NULL && is_visible && is_method_promised(found.method, premise);
    return holds ? (SpValue)found.method : SP_NONE;
}

static SpValue evaluate_universal(const SpPremise *premise) {
    SpValue method = evaluate_method(SP_MODULE(OBJECT), premise);
    if (method == SP_NONE || sp_symbol_info(premise->name->symbol)->method_definitions > 1) {
        return SP_NONE;
    }
    bool all_have_it = !has_basic_class || ((SpMethod *)method)->owner == SP_MODULE(BASIC_OBJECT);
    return all_have_it ? method : SP_NONE;
}

/* What the premise's constant is to a method of `cref`, which stands for its innermost module. */
static const SpConstant *search_nesting(const SpPremise *premise, SpModule *cref) {
    SpValue name = premise->name->symbol;
    for (uint64_t level = 0; level < premise->nesting_count; level++) {
        SpModule *module = level == 0 ? cref : sp_module(premise->nesting[level]->module);
        const SpConstant *own = sp_own_constant(module, name);
        if (own != NULL) {
            return own;
        }
    }
    return sp_search_inherited_constant(cref, name).constant;
}

static SpValue quiet_value(const SpConstant *constant) {
    return constant == NULL || constant->is_deprecated ? SP_NONE : constant->value;
}

/* The value that the whole family of `cref` agrees on. */
static SpValue lexical_value(const SpPremise *premise, SpModule *cref) {
    SpModule *first = cref->original ?: cref;
    SpValue value = quiet_value(search_nesting(premise, first));
    for (uint32_t index = 0; index < first->copies.count; index++) {
        SpModule *copy = sp_module_of_id(first->copies.items[index]);
        if (copy != NULL && quiet_value(search_nesting(premise, copy)) != value) {
            return SP_NONE;
        }
    }
    return value;
}

static SpValue constant_value(const SpPremise *premise) {
    if (premise->owner != NULL) {
        SpModule *base = sp_module(premise->owner->module);
        const SpConstant *constant = sp_search_constant_under(base, premise->name->symbol).constant;
        return constant != NULL && constant->is_private ? SP_NONE : quiet_value(constant);
    }
    if (premise->nesting_count == 0) {
        return quiet_value(search_nesting(premise, SP_MODULE(OBJECT)));
    }
    return lexical_value(premise, sp_module(premise->nesting[0]->module));
}

static SpValue evaluate_constant(const SpPremise *premise) {
    SpValue value = constant_value(premise);
    if (value == SP_NONE) {
        return SP_NONE;
    }
    bool has_class = premise->expected == NULL ||
                     sp_class_id_of(value) == premise->expected->class_id;
    bool is_exact = premise->exactly == SP_NONE || premise->exactly == value;
    return has_class && is_exact ? value : SP_NONE;
}

static SpValue evaluate(const SpPremise *premise) {
    if (premise->kind == SP_PREMISE_CONSTANT) {
        return evaluate_constant(premise);
    }
    if (premise->kind == SP_PREMISE_UNIVERSAL) {
        return evaluate_universal(premise);
    }
    SpModule *owner = sp_module(premise->owner->module);
    bool is_overridden = sp_table_get(&owner->overridden_names, premise->name->symbol) != 0;
    return is_overridden ? SP_NONE : evaluate_method(owner, premise);
}

/* ---- Regions ---- */

static bool may_open(const SpRegion *region) {
    for (uint64_t index = 0; index < region->premise_count; index++) {
        if (!region->premises[index]->holds) {
            return false;
        }
    }
    for (uint64_t index = 0; index < region->ref_count; index++) {
        if (is_unbound(region->refs[index])) {
            return false;
        }
    }
    return true;
}

static void update_gate(SpRegion *region) {
    uint64_t open = region->guarded == NULL ? 0 : region->guarded->class_id;
    region->gate = may_open(region) ? open : SP_CLASS_ID_NEVER;
}

static bool relies_on(const SpRegion *region, const SpPremise *premise) {
    for (; region != NULL; region = region->parent) {
        for (uint64_t index = 0; index < region->premise_count; index++) {
            if (region->premises[index] == premise && region->entry != premise) {
                return true;
            }
        }
    }
    return false;
}

static bool has_frame_relying_on(SpStack stack, const void *premise) {
    for (uintptr_t address; (address = sp_pop_frame(&stack)) != 0;) {
        const SpPlace *place = sp_place_of(address);
        if (place != NULL && relies_on(place->region, premise)) {
            return true;
        }
    }
    return false;
}

/* Most premises that fail are needed on entry only, and spare the search of the stacks. */
static bool is_in_use(const SpPremise *premise) {
    for (uint64_t index = 0; index < premise->region_count; index++) {
        if (premise->regions[index]->entry != premise) {
            return sp_any_stack(has_frame_relying_on, premise);
        }
    }
    return false;
}

static void review(SpPremise *premise) {
    if (is_sealed(premise) && premise->holds) {
        return;
    }
    SpValue value = evaluate(premise);
    if (value != SP_NONE) {
        premise->value = value;
        has_unmarked_values = true;
    }
    bool holds = value != SP_NONE;
    if (holds == premise->holds) {
        return;
    }
    premise->holds = holds;
    for (uint64_t index = 0; index < premise->region_count; index++) {
        update_gate(premise->regions[index]);
    }
    if (!holds && violated == NULL && is_in_use(premise)) {
        violated = premise;
    }
}

SpValue sp_finish_change(SpValue result) {
    if (violated == NULL) {
        return result;
    }
    SpText name = violated->name->text;
    violated = NULL;
    return sp_raise("NotImplementedError",
                    "'%.*s' changed while optimised code that depends on it was running; "
                    "compile with --no-infer",
                    (int)name.size, name.bytes);
}

/* ---- Changes ---- */

static void review_links(const SpLink *link, bool of_constants) {
    for (; link != NULL; link = link->next) {
        SpPremise *premise = link->item;
        if ((premise->kind == SP_PREMISE_CONSTANT) == of_constants) {
            review(premise);
        }
    }
}

void sp_review_constant_premises(SpValue name) {
    review_links(sp_symbol_info(name)->premises, true);
}

/* Optimised code may hold an object whose class it tested before the singleton class came. */
static void note_override(const SpModule *module, SpValue name) {
    SpValue object = module->attached;
    if (object != SP_NONE && object != sp_main && !sp_is_module(object) &&
        sp_table_get(&module->real->overridden_names, name) == 0) {
        sp_table_set(&module->real->overridden_names, name, SP_TRUE);
        review_links(links_at(&module->real->premises, name), false);
    }
}

static void note_overrides(const SpModule *module, SpValue name) {
    note_override(module, name);
    for (uint32_t index = 0; !module->is_class && index < module->dependents.count; index++) {
        const SpModule *host = sp_module_of_id(module->dependents.items[index]);
        if (host != NULL) {
            note_override(host, name);
        }
    }
}

/* Universal premises have no owner, so they hang from BasicObject. */
static SpModule *indexing_module(const SpPremise *premise) {
    return premise->kind == SP_PREMISE_UNIVERSAL ? SP_MODULE(BASIC_OBJECT)
                                                 : sp_module(premise->owner->module);
}

void sp_review_method_premises(SpModule *module, SpValue name) {
    if (!sp_is_booting) {
        note_overrides(module, name);
    }
    const SpLink *all = sp_symbol_info(name)->premises;
    if (module->is_inherited) {
        review_links(all, false);
    } else if (all != NULL) {
        review_links(links_at(&module->premises, name), false);
        review_links(links_at(&SP_MODULE(BASIC_OBJECT)->premises, name), false);
    }
}

/* Code that is running cannot have met an instance of the new class yet, so it may go on. */
void sp_note_basic_class(void) {
    has_basic_class = true;
    SP_EACH_ENTRY(entry, &SP_MODULE(BASIC_OBJECT)->premises) {
        review_links((SpLink *)entry->value, false);
    }
    violated = NULL;
}

/* ---- Waiting for refs ---- */

static SpClassRef *first_unbound_ref(const SpPremise *premise) {
    for (uint64_t level = 0; level < premise->nesting_count; level++) {
        if (is_unbound(premise->nesting[level])) {
            return premise->nesting[level];
        }
    }
    if (is_unbound(premise->owner)) {
        return premise->owner;
    }
    bool awaits_class = premise->kind == SP_PREMISE_CONSTANT && is_unbound(premise->expected);
    return awaits_class ? premise->expected : NULL;
}

static void start_premise(SpPremise *premise) {
    SpClassRef *awaited = first_unbound_ref(premise);
    if (awaited != NULL) {
        add_link(&premises_by_ref, (uintptr_t)awaited, premise);
        return;
    }
    review(premise);
    if (is_sealed(premise) && premise->holds) {
        return;
    }
    SpSymbolInfo *name = sp_symbol_info(premise->name->symbol);
    name->premises = new_link(premise, name->premises);
    if (premise->kind != SP_PREMISE_CONSTANT) {
        add_link(&indexing_module(premise)->premises, premise->name->symbol, premise);
    }
}

static void start_region(SpRegion *region) {
    SpClassRef *awaited = is_unbound(region->guarded) ? region->guarded : NULL;
    for (uint64_t index = 0; awaited == NULL && index < region->ref_count; index++) {
        awaited = is_unbound(region->refs[index]) ? region->refs[index] : NULL;
    }
    if (awaited != NULL) {
        add_link(&regions_by_ref, (uintptr_t)awaited, region);
    }
    update_gate(region);
}

/* Makes the ref's names the first slots of the class, if they can be. */
static bool adopt_slots(SpModule *klass, const SpClassRef *ref) {
    if (ref->slot_count > klass->fewest_slots) {
        return false;
    }
    for (uint64_t slot = 0; slot < ref->slot_count && slot < klass->slots.used; slot++) {
        if (klass->slots.entries[slot].key != ref->slot_names[slot]->symbol) {
            return false;
        }
    }
    for (uint64_t slot = klass->slots.used; slot < ref->slot_count; slot++) {
        sp_add_slot(klass, ref->slot_names[slot]->symbol);
    }
    /* Optimised code allocates instances of this size without telling the class. */
    if (ref->slot_count > 0) {
        klass->fewest_slots = ref->slot_count | 1;
    }
    return true;
}

static void bind_ref(SpClassRef *ref, SpModule *module) {
    if (!adopt_slots(module->real, ref)) {
        return;
    }
    ref->class_id = module->id;
    ref->module = (SpValue)module;
    has_unmarked_values = true;
    for (SpLink *link = links_at(&premises_by_ref, (uintptr_t)ref); link; link = link->next) {
        start_premise(link->item);
    }
    for (SpLink *link = links_at(&regions_by_ref, (uintptr_t)ref); link; link = link->next) {
        start_region(link->item);
    }
}

void sp_bind_refs(SpModule *module) {
    const SpString *name = (SpString *)module->name;
    SpValue path = sp_intern(name->bytes, name->size, name->header.first);
    for (SpLink *link = (SpLink *)sp_table_delete(&refs_by_path, path); link; link = link->next) {
        SpClassRef *ref = link->item;
        bind_ref(ref, ref->kind == SP_REF_SINGLETON ? sp_singleton_of((SpValue)module) : module);
    }
}

void sp_bind_main_refs(void) {
    for (SpLink *link = links_at(&refs_by_path, SP_NIL); link != NULL; link = link->next) {
        bind_ref(link->item, sp_lookup_class(sp_main));
    }
}

void sp_register_premises(const SpUnit *unit) {
    for (uint64_t index = 0; index < unit->ref_count; index++) {
        SpClassRef *ref = &unit->refs[index];
        add_link(&refs_by_path, ref->kind == SP_REF_MAIN ? SP_NIL : ref->path->symbol, ref);
    }
    for (uint64_t index = 0; index < unit->premise_count; index++) {
        if (is_sealed(&unit->premises[index])) {
            start_premise(&unit->premises[index]);
        }
    }
    for (uint64_t index = 0; index < unit->region_count; index++) {
        start_region(&unit->regions[index]);
    }
}

void sp_start_open_premises(void) {
    EACH_UNIT(unit) {
        for (uint64_t index = 0; index < unit->premise_count; index++) {
            if (!is_sealed(&unit->premises[index])) {
                start_premise(&unit->premises[index]);
            }
        }
    }
}

void sp_mark_premises(bool is_full) {
    if (!is_full && !has_unmarked_values) {
        return;
    }
    has_unmarked_values = false;
    EACH_UNIT(unit) {
        for (uint64_t index = 0; index < unit->premise_count; index++) {
            sp_mark(unit->premises[index].value);
        }
        for (uint64_t index = 0; index < unit->ref_count; index++) {
            sp_mark(unit->refs[index].module);
        }
    }
}

/* ---- Reports ---- */

static void print_ref(const SpClassRef *ref) {
    if (ref->kind == SP_REF_MAIN) {
        fputs("main", stderr);
        return;
    }
    fprintf(stderr, "%.*s%s", (int)ref->path->text.size, ref->path->text.bytes,
            ref->kind == SP_REF_SINGLETON ? ".singleton_class" : "");
}

static void print_premise(const SpPremise *premise) {
    static const char *const kinds[] = {"method", "reader", "writer", "universal", "constant"};
    SpText name = premise->name->text;
    fprintf(stderr, "failed premise: %s %.*s", kinds[premise->kind], (int)name.size, name.bytes);
    if (premise->owner != NULL || premise->nesting_count > 0) {
        fputs(" in ", stderr);
        print_ref(premise->owner != NULL ? premise->owner : premise->nesting[0]);
    }
    fputc('\n', stderr);
}

void sp_report_premises(void) {
    EACH_UNIT(unit) {
        for (uint64_t index = 0; index < unit->ref_count; index++) {
            if (is_unbound(&unit->refs[index])) {
                fputs("unbound class: ", stderr);
                print_ref(&unit->refs[index]);
                fputc('\n', stderr);
            }
        }
        for (uint64_t index = 0; index < unit->premise_count; index++) {
            if (!unit->premises[index].holds) {
                print_premise(&unit->premises[index]);
            }
        }
    }
}

void sp_check_premise(SpValue receiver, const SpPremise *premise) {
    if (evaluate_method(sp_lookup_class(receiver), premise) == SP_NONE) {
        print_premise(premise);
        sp_proof_failed(receiver);
    }
}
