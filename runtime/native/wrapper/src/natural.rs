//! The operations on large natural numbers that need better than schoolbook algorithms.

use alloc::string::ToString;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{DivRem, Gcd, SquareRoot};

use crate::{OwnedBytes, copy_out, decimal, text_at};

/// `SpLimbs`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
struct Limbs {
    limbs: *const u64,
    count: usize,
}

impl Limbs {
    unsafe fn read(self) -> UBig {
        UBig::from_words(unsafe { core::slice::from_raw_parts(self.limbs, self.count) })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_multiply(left: Limbs, right: Limbs, out: *mut u64) -> usize {
    unsafe {
        let product = if left == right { left.read().sqr() } else { left.read() * right.read() };
        copy_out(product.as_words(), out)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_divide(
    left: Limbs,
    right: Limbs,
    out: *mut u64,
    remainder: *mut u64,
    remainder_count: &mut usize,
) -> usize {
    unsafe {
        let (quotient, rest) = left.read().div_rem(right.read());
        *remainder_count = copy_out(rest.as_words(), remainder);
        copy_out(quotient.as_words(), out)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_power(base: Limbs, exponent: usize, out: *mut u64) -> usize {
    unsafe { copy_out(base.read().pow(exponent).as_words(), out) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_modular_power(
    base: Limbs,
    exponent: Limbs,
    modulus: Limbs,
    out: *mut u64,
) -> usize {
    unsafe {
        let ring = ConstDivisor::new(modulus.read());
        copy_out(ring.reduce(base.read()).pow(&exponent.read()).residue().as_words(), out)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_gcd(left: Limbs, right: Limbs, out: *mut u64) -> usize {
    unsafe { copy_out(left.read().gcd(right.read()).as_words(), out) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_square_root(number: Limbs, out: *mut u64) -> usize {
    unsafe { copy_out(number.read().sqrt().as_words(), out) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_from_digits(
    digits: *const u8,
    size: usize,
    radix: u32,
    out: *mut u64,
) -> usize {
    unsafe {
        let number = UBig::from_str_radix(text_at(digits, size), radix).unwrap_or_default();
        copy_out(number.as_words(), out)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_to_digits(number: Limbs, radix: u32) -> OwnedBytes {
    let number = unsafe { number.read() };
    let text = if radix == 10 {
        decimal::digits_of(number)
    } else {
        number.in_radix(radix as _).to_string()
    };
    text.into_bytes().into()
}
