//! What a crate without std takes from the C library.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_char, c_void};

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn realloc(memory: *mut c_void, size: usize) -> *mut c_void;
    fn free(memory: *mut c_void);
    fn sp_fatal(message: *const c_char) -> !;
}

/// No library here wants more than malloc's alignment.
struct Malloc;

unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { malloc(layout.size()).cast() }
    }

    unsafe fn dealloc(&self, memory: *mut u8, _: Layout) {
        unsafe { free(memory.cast()) }
    }

    unsafe fn realloc(&self, memory: *mut u8, _: Layout, size: usize) -> *mut u8 {
        unsafe { realloc(memory.cast(), size).cast() }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { sp_fatal(c"a library of the runtime failed, or ran out of memory".as_ptr()) }
}

/// The prebuilt `core` names this, but nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
