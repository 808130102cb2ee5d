//! Message digests, whose state lives in the caller's memory.

use md5::{Digest as _, Md5};
use ripemd::Ripemd160;
use sha1::Sha1;
use sha2::{Sha256, Sha384, Sha512};

use crate::{bytes_at, copy_out};

/// What an `SpDigest` holds.
enum Digest {
    Md5(Md5),
    Sha1(Sha1),
    Sha256(Sha256),
    Sha384(Sha384),
    Sha512(Sha512),
    Ripemd160(Ripemd160),
}

const _: () = assert!(size_of::<Digest>() <= 256 && align_of::<Digest>() <= 16);

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_digest_start(digest: *mut Digest, algorithm: u32) {
    let fresh = match algorithm {
        0 => Digest::Md5(Md5::new()),
        1 => Digest::Sha1(Sha1::new()),
        2 => Digest::Sha256(Sha256::new()),
        3 => Digest::Sha384(Sha384::new()),
        4 => Digest::Sha512(Sha512::new()),
        _ => Digest::Ripemd160(Ripemd160::new()),
    };
    unsafe { digest.write(fresh) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_digest_update(digest: &mut Digest, bytes: *const u8, size: usize) {
    let bytes = unsafe { bytes_at(bytes, size) };
    match digest {
        Digest::Md5(state) => state.update(bytes),
        Digest::Sha1(state) => state.update(bytes),
        Digest::Sha256(state) => state.update(bytes),
        Digest::Sha384(state) => state.update(bytes),
        Digest::Sha512(state) => state.update(bytes),
        Digest::Ripemd160(state) => state.update(bytes),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_digest_result(digest: &Digest, out: *mut u8) -> usize {
    unsafe {
        match digest {
            Digest::Md5(state) => copy_out(&state.clone().finalize(), out),
            Digest::Sha1(state) => copy_out(&state.clone().finalize(), out),
            Digest::Sha256(state) => copy_out(&state.clone().finalize(), out),
            Digest::Sha384(state) => copy_out(&state.clone().finalize(), out),
            Digest::Sha512(state) => copy_out(&state.clone().finalize(), out),
            Digest::Ripemd160(state) => copy_out(&state.clone().finalize(), out),
        }
    }
}
