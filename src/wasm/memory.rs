//! A ceiling on the core's memory. It holds for every product of sizes, where the stated limits hold one at a time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

const PAGE_BYTES: usize = 1 << 16;

static MOST_BYTES: AtomicUsize = AtomicUsize::new(usize::MAX);

/// A call that passes the ceiling throws a RangeError, after which this core must not be used.
#[wasm_bindgen(js_name = limitMemory)]
pub fn limit_memory(megabytes: usize) {
    MOST_BYTES.store(megabytes.saturating_mul(1_000_000), Relaxed);
}

/// Pages that have only just been added are untouched, so they have cost nothing yet.
#[inline(never)]
fn checked(allocated: *mut u8) -> *mut u8 {
    let most = MOST_BYTES.load(Relaxed);
    if core::arch::wasm32::memory_size(0) > most / PAGE_BYTES || (allocated.is_null() && most < usize::MAX) {
        // The message itself needs memory.
        MOST_BYTES.store(usize::MAX, Relaxed);
        let message = format!("this needs more than the limit of {} MB of memory", most / 1_000_000);
        wasm_bindgen::throw_val(js_sys::RangeError::new(&message).into());
    }
    allocated
}

struct Limited;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(pointer, layout, size) })
    }
}

#[global_allocator]
static ALLOCATOR: Limited = Limited;
