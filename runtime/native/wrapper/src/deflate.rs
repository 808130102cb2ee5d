//! Raw DEFLATE streams.

use alloc::vec::Vec;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use crate::{OwnedBytes, bytes_at};

const DONE: u32 = 0;
const TRUNCATED: u32 = 1;
const CORRUPT: u32 = 2;

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_deflate(bytes: *const u8, size: usize, level: u8) -> OwnedBytes {
    miniz_oxide::deflate::compress_to_vec(unsafe { bytes_at(bytes, size) }, level).into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_inflate(
    bytes: *const u8,
    size: usize,
    out: *mut OwnedBytes,
    consumed: *mut usize,
) -> u32 {
    let mut input = unsafe { bytes_at(bytes, size) };
    let mut state = InflateState::new_boxed(DataFormat::Raw);
    let mut output = Vec::new();
    let mut chunk = [0; 4096];
    let status = loop {
        let step = inflate(&mut state, input, &mut chunk, MZFlush::None);
        input = &input[step.bytes_consumed..];
        output.extend_from_slice(&chunk[..step.bytes_written]);
        match step.status {
            Ok(MZStatus::StreamEnd) => break DONE,
            Ok(_) => {}
            Err(MZError::Buf) => break TRUNCATED,
            Err(_) => break CORRUPT,
        }
    };
    unsafe {
        out.write(output.into());
        consumed.write(size - input.len());
    }
    status
}
