//! Divides by a constant with a multiplication, by Granlund and Montgomery's method.

use cranelift_codegen::ir::{InstBuilder, Value, types};
use cranelift_frontend::FunctionBuilder;

/// Rounds toward zero. The divisor is at least 2.
pub(crate) fn by_constant(builder: &mut FunctionBuilder, dividend: Value, divisor: i64) -> Value {
    let bits = (divisor as u64).next_power_of_two().ilog2();
    // The reciprocal has 64 bits, so as a signed word it is short of them by one dividend.
    let reciprocal = (1_u128 << (63 + bits)) / divisor as u128 + 1;
    let reciprocal = builder.ins().iconst(types::I64, reciprocal as i64);
    let short = builder.ins().smulhi(dividend, reciprocal);
    let product = builder.ins().iadd(short, dividend);
    let floored = builder.ins().sshr_imm_u(product, i64::from(bits - 1));
    let sign = builder.ins().sshr_imm_u(dividend, 63);
    builder.ins().isub(floored, sign)
}
