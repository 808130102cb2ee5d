//! A C interface to the Rust libraries that the runtime uses.
//!
//! `spinel_native.h` states each function's contract. All trust their pointers and sizes.

#![no_std]

extern crate alloc;

mod decimal;
mod digest;
mod float;
mod natural;
// The archive aborts on a panic. A check of the whole workspace does not, and has std for this.
#[cfg(panic = "abort")]
mod system;
mod unicode;
mod yaml;

use alloc::vec::Vec;

/// `SpNativeBytes`.
#[repr(C)]
struct OwnedBytes {
    bytes: *mut u8,
    size: usize,
}

impl From<Vec<u8>> for OwnedBytes {
    fn from(bytes: Vec<u8>) -> Self {
        let bytes = alloc::boxed::Box::leak(bytes.into_boxed_slice());
        OwnedBytes { bytes: bytes.as_mut_ptr(), size: bytes.len() }
    }
}

/// Copies `items` to `out`, which has room for them, and returns their number.
unsafe fn copy_out<T: Copy>(items: &[T], out: *mut T) -> usize {
    unsafe { out.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    items.len()
}

/// Borrows bytes from C, which may pass NULL for none.
unsafe fn bytes_at<'a>(bytes: *const u8, size: usize) -> &'a [u8] {
    if size == 0 { &[] } else { unsafe { core::slice::from_raw_parts(bytes, size) } }
}

/// Borrows bytes that are valid UTF-8.
unsafe fn text_at<'a>(bytes: *const u8, size: usize) -> &'a str {
    unsafe { core::str::from_utf8_unchecked(bytes_at(bytes, size)) }
}
