//! The third-party libraries that compiled programs link: PCRE2, zlib and those of `wrapper/`.

/// A static archive. It needs only the C library, and has a section for each function.
pub const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libspinel_native.a"));

/// The name and text of each header that describes [`ARCHIVE`].
pub const HEADERS: &[(&str, &str)] = &[
    ("pcre2.h", include_str!(concat!(env!("OUT_DIR"), "/pcre2.h"))),
    ("zconf.h", include_str!(concat!(env!("OUT_DIR"), "/zconf.h"))),
    ("zlib.h", include_str!(concat!(env!("OUT_DIR"), "/zlib.h"))),
    ("spinel_native.h", include_str!("../wrapper/spinel_native.h")),
];
