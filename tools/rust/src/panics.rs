//! Turns a panic into a message, since none may unwind into C.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use crate::Result;

thread_local! {
    static PLACE: Cell<Option<String>> = Cell::new(None);
}

/// Only a hook is told where a panic began. The one that was there still runs, and prints.
fn watch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // Without its folder, as the message goes into the trace.
            let place = panic.location().and_then(|place| {
                let file = Path::new(place.file()).file_name()?.to_string_lossy();
                Some(format!(" ({file}:{})", place.line()))
            });
            let _ = PLACE.try_with(|kept| kept.set(place));
            earlier(panic);
        }));
    });
}

/// What a panic has left half done is never stepped again, as the session has failed.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, String> {
    watch();
    let attempt = AssertUnwindSafe(|| work().map_err(|error| error.to_string()));
    panic::catch_unwind(attempt).unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or_else(|| payload.downcast_ref::<&str>().copied());
        let place = PLACE.with(Cell::take).unwrap_or_default();
        Err(format!("panicked: {}{place}", message.unwrap_or("without a message")))
    })
}
