//! Floats to and from decimal text.

use crate::{copy_out, text_at};

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_format_float(number: f64, out: *mut u8) -> usize {
    unsafe { copy_out(ryu::Buffer::new().format_finite(number).as_bytes(), out) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_parse_float(text: *const u8, size: usize) -> f64 {
    unsafe { text_at(text, size) }.parse().unwrap_or(f64::NAN)
}
