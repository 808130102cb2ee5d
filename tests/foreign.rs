//! Calling C with `ffi_func`. The ffi gem's form is in `programs/libraries/ffi_gem.rb`.

mod support;

use support::{Outcome, Project, QUICKLY, assert_contains, has, in_checkout, spinel};

const LIBRARY: &str = r#"
    #include <stdbool.h>
    #include <stdint.h>
    #include <string.h>
    int8_t narrow(int value) { return value; }
    uint64_t invert(uint64_t bits) { return ~bits; }
    bool flip(bool truth) { return !truth; }
    float halve(float number) { return number / 2; }
    double mix(int a, double b, long c, float d, int e, int f, int g, int h, int16_t i) {
        return a + b + c + d + e + f + g + h + i;
    }
    double total(const double *numbers, size_t count) { return count ? *numbers + total(numbers + 1, count - 1) : 0; }
    void negate(int64_t *numbers, size_t count) { while (count--) numbers[count] *= -1; }
    int byte_at(const char *bytes, int index) { return bytes[index]; }
    void fill(uint32_t *out) { out[0] = 7; out[1] = -1; }
    const char *name(void) { return "é"; }
    void *nothing(void) { return NULL; }
"#;

const PROGRAM: &str = r#"
    module C
      ffi_cflags "library.c"
      ffi_lib "m"
      ffi_const :LIMIT, 6 * 7
      ffi_func :narrow, [:int], :int8
      ffi_func :invert, [:uint64], :uint64
      ffi_func :flip, [:bool], :bool
      ffi_func :halve, [:float], :float
      ffi_func :mix, [:int, :double, :long, :float, :int, :int, :int, :int, :int16], :double
      ffi_func :total, [:float_array, :size_t], :double
      ffi_func :negate, [:int_array, :size_t], :void
      ffi_func :byte_at, [:binstr, :int], :int
      ffi_func :fill, [:ptr], :void
      ffi_func :name, [], :str
      ffi_func :name_bytes, :name, [], :binstr
      ffi_func :nothing, [], :ptr
      ffi_func :hypot, [:double, :double], :double
      ffi_func :strlen, [:str], :size_t
      ffi_buffer :pair, 8
      ffi_read_u32 :first, 0
      ffi_read_i32 :second, 4
      ffi_read_i32 :third, 8
    end
    def refusal = (yield rescue $!.class)
    p [C::LIMIT, C.narrow(200), C.invert(0), C.invert(2**64 - 2), C.flip(true), C.halve(3)]
    p [C.mix(1, 0.5, -2, 0.25, 3, 4, 5, 6, -7), C.total([1.5, 2, 3.0], 3), C.hypot(3, 4)]
    numbers = [1, -2**62 - 1]
    p [C.negate(numbers, 2), numbers, C.byte_at("a\0b", 2), C.strlen("héllo" * 100)]
    p [C.fill(C.pair), C.first(C.pair), C.second(C.pair), C.name, C.name_bytes, C.nothing]
    p [refusal { C.narrow("1") }, refusal { C.flip(1) }, refusal { C.halve(nil) }]
    p [refusal { C.strlen(:a) }, refusal { C.fill(1.5) }, refusal { C.total(["x"], 1) }]
    p [refusal { C.narrow(2**31) }, refusal { C.invert(-1) }, refusal { C.negate([2**63], 1) }]
    p [refusal { C.third(C.pair) }, refusal { C.strlen("\0") }, refusal { C.narrow }]
"#;

const PRINTED: &str = r#"[42, -56, 18446744073709551615, 1, false, 1.5]
[10.75, 6.5, 5.0]
[nil, [-1, 4611686018427387905], 98, 600]
[nil, 7, -1, "é", "\xC3\xA9", nil]
[TypeError, TypeError, TypeError]
[TypeError, TypeError, TypeError]
[RangeError, RangeError, RangeError]
[IndexError, ArgumentError, ArgumentError]
"#;

fn assert_every_type_crosses(options: &[&str]) {
    let project = Project::new(&[("main.rb", PROGRAM), ("library.c", LIBRARY)]);
    assert_eq!(project.spinel(&[options, &["-E", "main.rb"]].concat()).success(), PRINTED);
}

#[test]
fn every_type_crosses_through_c() {
    assert_every_type_crosses(&["--backend=c"]);
}

#[test]
fn every_type_crosses_through_cranelift() {
    assert_every_type_crosses(&[QUICKLY, "--static"]);
    assert_every_type_crosses(&[QUICKLY, "--no-infer"]);
}

#[test]
fn every_type_crosses_through_rust() {
    assert_every_type_crosses(&["--backend=rust"]);
}

#[test]
fn the_sqlite_example_runs() {
    if has("sqlite3") {
        let run =
            Outcome::of(spinel().args([QUICKLY, "-E"]).arg(in_checkout("examples/sqlite.rb")));
        assert_eq!(
            run.success(),
            "[[\"péridot\", \"6.5\", nil], [\"spinel\", \"8.0\", nil]]\nno such table: pearls\n"
        );
    }
}

fn run_module(body: &str) -> Outcome {
    Project::new(&[]).spinel(&[QUICKLY, "-E", "-e", &format!("module C; {body}; end")])
}

#[test]
fn a_bad_declaration_says_what_is_wrong() {
    assert_contains(&run_module("ffi_func :abs, [:itn], :int").failure(), "there is no type :itn");
    assert_contains(&run_module("ffi_func :no_such, [], :int").failure(), "no_such");
    assert_contains(&run_module("ffi_cflags '-B.'").failure(), "build with --link instead");
}

#[test]
fn a_module_keeps_its_own_method_of_such_a_name() {
    let body = "def self.ffi_const(*args) = p(args); ffi_const :A, 1; p defined?(A)";
    assert_eq!(run_module(body).success(), "[:A, 1]\nnil\n");
}
