//! Case mapping, character properties and normalisation.

use alloc::string::String;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_public_assigned;

use crate::{OwnedBytes, text_at};

fn write_mapping<Mapped>(code: u32, map: fn(char) -> Mapped, out: &mut [u32; 3]) -> usize
where
    Mapped: Iterator<Item = char>,
{
    let Some(character) = char::from_u32(code) else {
        out[0] = code;
        return 1;
    };
    let mut count = 0;
    for (slot, mapped) in out.iter_mut().zip(map(character)) {
        *slot = mapped.into();
        count += 1;
    }
    count
}

#[unsafe(no_mangle)]
extern "C" fn sp_native_upcase(code: u32, out: &mut [u32; 3]) -> usize {
    write_mapping(code, char::to_uppercase, out)
}

#[unsafe(no_mangle)]
extern "C" fn sp_native_downcase(code: u32, out: &mut [u32; 3]) -> usize {
    write_mapping(code, char::to_lowercase, out)
}

#[unsafe(no_mangle)]
extern "C" fn sp_native_properties(code: u32) -> u32 {
    let Some(character) = char::from_u32(code) else { return 0 };
    u32::from(is_public_assigned(character))
        | u32::from(character.is_alphabetic()) << 1
        | u32::from(character.is_numeric()) << 2
        | u32::from(character.is_uppercase()) << 3
        | u32::from(character.is_lowercase()) << 4
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_normalize(text: *const u8, size: usize, form: u32) -> OwnedBytes {
    let text = unsafe { text_at(text, size) };
    let normal: String = match form {
        0 => text.nfc().collect(),
        1 => text.nfd().collect(),
        2 => text.nfkc().collect(),
        _ => text.nfkd().collect(),
    };
    normal.into_bytes().into()
}
