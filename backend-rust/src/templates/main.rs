
/// The runtime has `main`, and nothing here panics.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

