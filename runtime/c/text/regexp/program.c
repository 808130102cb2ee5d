/* Programs: checked patterns, which PCRE2 compiles when they are first needed. */
#include "regexp.h"

static void trace_program(void *data) {
    SpRegexpProgram *program = data;
    sp_mark((SpValue)program->source);
    sp_mark((SpValue)program->facts.names);
    sp_mark((SpValue)program->facts.bodies);
    sp_mark((SpValue)program->facts.originals);
}

static void release_program(void *data) {
    SpRegexpProgram *program = data;
    for (int form = 0; form < SP_FORM_COUNT; form++) {
        pcre2_code_free(program->forms[form].code);
    }
}

static const SpDataType program_type = {"Regexp program", trace_program, release_program};

/* Always returns false. */
static bool raise_error(SpString *source, int options, SpString *message) {
    return SP_CALL_CORE("regexp_error", (SpValue)message, (SpValue)source, sp_fixnum(options));
}

/* The encoding in which escaped bytes are read. */
static uint8_t encoding_of_escapes(SpString *source, int options) {
    bool binary =
        (options & SP_REGEXP_NO_ENCODING) || sp_encoding_of(source) == SP_ENCODING_US_ASCII;
    return binary ? SP_ENCODING_BINARY : sp_encoding_of(source);
}

static SpTranslator translate(SpString *source, int options, const SpPatternFacts *whole,
                              bool wide) {
    SpTranslator translator = {.source = source, .options = options, .whole = whole, .wide = wide};
    translator.encoding = encoding_of_escapes(source, options);
    translator.copies_calls = whole != NULL && whole->bodies != NULL;
    sp_translate_pattern(&translator);
    return translator;
}

static SpString *compile_error(int error) {
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(error, message, sizeof message);
    bool in_lookbehind = strstr((char *)message, "lookbehind") != NULL;
    return sp_new_string_c(in_lookbehind ? "invalid pattern in look-behind" : (char *)message);
}

bool sp_compile_form(SpRegexpProgram *program, int form) {
    static pcre2_compile_context *context;
    if (context == NULL) {
        context = pcre2_compile_context_create(NULL);
        pcre2_set_newline(context, PCRE2_NEWLINE_LF);
        pcre2_set_parens_nest_limit(context, 1000);
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_LOOKAROUND_BSK);
    }
    uint32_t flags = PCRE2_MULTILINE | PCRE2_DOTALL | PCRE2_ALT_EXTENDED_CLASS;
    flags |= program->options & SP_REGEXP_IGNORE_CASE ? PCRE2_CASELESS : 0;
    flags |= form & SP_FORM_WIDE ? PCRE2_UTF | PCRE2_UCP : 0;
    flags |= form & SP_FORM_ANCHORED ? PCRE2_ANCHORED : 0;
    SpString *pattern =
        translate(program->source, program->given_options, &program->facts, form & SP_FORM_WIDE)
            .out;
    int error;
    pcre2_code *code =
        pcre2_compile(pattern->bytes, pattern->size, flags, &error, &(PCRE2_SIZE){0}, context);
    if (code == NULL) {
        return raise_error(program->source, program->options, compile_error(error));
    }
    sp_count_outside_bytes(pattern->size * 16 + 1024);
    program->forms[form].code = code;
    return true;
}

static const char *check_source(SpString *source, int options) {
    uint8_t encoding = sp_encoding_of(source);
    if (sp_is_encoding_dummy(encoding)) {
        return "can't make regexp with dummy encoding";
    }
    if (sp_code_range(source) == SP_RANGE_BROKEN) {
        return "invalid multibyte character";
    }
    if ((options & SP_REGEXP_NO_ENCODING) && encoding != SP_ENCODING_BINARY &&
        !sp_all_ascii(source)) {
        return "/.../n has a non escaped non ASCII character in non ASCII-8BIT script";
    }
    return NULL;
}

static void settle_encoding(SpRegexpProgram *program) {
    int encoding = program->facts.fixed_encoding;
    uint8_t written_in = sp_encoding_of(program->source);
    bool wants_own = (program->options & SP_REGEXP_FIXED_ENCODING) ||
                     !sp_extends_ascii(written_in) ||
                     (program->facts.has_property && written_in != SP_ENCODING_US_ASCII);
    if (encoding < 0 && wants_own) {
        encoding = program->options & SP_REGEXP_NO_ENCODING ? SP_ENCODING_BINARY : written_in;
    }
    program->encoding = encoding < 0 ? SP_ENCODING_US_ASCII : encoding;
    program->options |= encoding < 0 ? 0 : SP_REGEXP_FIXED_ENCODING;
}

/* Returns NULL if it raised. */
static SpRegexpProgram *new_program(SpString *source, int options) {
    const char *flaw = check_source(source, options);
    if (flaw != NULL) {
        raise_error(source, options, sp_new_string_c(flaw));
        return NULL;
    }
    /* References can be checked, and groups counted, only once all the names are known. */
    SpTranslator first = translate(source, options, NULL, false), last = first;
    if (first.error == NULL && (first.facts.has_reference || first.facts.names->size > 0)) {
        first.facts.group_count = first.facts.names->size ?: first.facts.group_count;
        first.facts.bodies = NULL;
        last = translate(source, options, &first.facts, false);
    }
    if (last.error == NULL && last.facts.has_call) {
        last.facts.originals = translate(source, options, &last.facts, false).facts.originals;
    }
    if (last.error != NULL) {
        raise_error(source, options, last.error);
        return NULL;
    }
    source = (SpString *)sp_string_frozen_copy(source);
    SpRegexpProgram *program = sp_new_data(sizeof *program, SP_CLASS_ID_HIDDEN, &program_type);
    program->source = source;
    program->given_options = program->options = options;
    program->facts = last.facts;
    settle_encoding(program);
    int form = sp_is_single_byte(program->encoding) ? 0 : SP_FORM_WIDE;
    return !last.facts.needs_compiling || sp_compile_form(program, form) ? program : NULL;
}

/* A literal with interpolation makes the same pattern again and again. */
enum { CACHE_SIZE = 256 };
static SpValue recent_programs[CACHE_SIZE];

Any sp_regexp_compile(String source, Int options) {
    static bool rooted;
    if (!rooted) {
        sp_add_roots(recent_programs, CACHE_SIZE);
        rooted = true;
    }
    SpValue *slot = &recent_programs[(sp_string_hash(source) + options) % CACHE_SIZE];
    SpRegexpProgram *recent = (SpRegexpProgram *)*slot;
    if (recent != NULL && recent->given_options == options &&
        sp_encoding_of(recent->source) == sp_encoding_of(source) &&
        sp_string_equal(recent->source, source)) {
        return *slot;
    }
    return *slot = (SpValue)new_program(source, options);
}

Int sp_regexp_options(Any program) { return ((SpRegexpProgram *)program)->options; }
Int sp_regexp_encoding(Any program) { return ((SpRegexpProgram *)program)->encoding; }
Array sp_regexp_names(Any program) { return ((SpRegexpProgram *)program)->facts.names; }
Bool sp_is_regexp_linear(Any program) { return !((SpRegexpProgram *)program)->facts.has_reference; }
