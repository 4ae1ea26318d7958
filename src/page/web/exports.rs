//! The functions that `app/worker.js` calls, and the one that it supplies.
//!
//! Requests and answers pass through one buffer, which Rust owns.

#![expect(unsafe_code, reason = "a name that another language links to is unsafe by definition")]

use std::cell::RefCell;
use std::io::{self, Read};

use super::{Files, Session};

/// Each read of a file costs the browser a round trip to another process.
const READ_BYTES: usize = 4 << 20;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Returns how many bytes it wrote, or -1 if the file cannot be read.
    fn read_file(id: u32, offset: f64, buffer: *mut u8, length: usize) -> isize;
}

struct Browser;

struct BrowserFile {
    id: u32,
    offset: u64,
}

impl Files for Browser {
    fn open(&self, id: u32) -> impl Read {
        io::BufReader::with_capacity(READ_BYTES, BrowserFile { id, offset: 0 })
    }
}

impl Read for BrowserFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(READ_BYTES);
        // SAFETY: the worker writes at most `length` bytes, and only into this buffer.
        let read = unsafe { read_file(self.id, self.offset as f64, buffer.as_mut_ptr(), length) };
        let gone = |_| io::Error::other("it is a folder, or has changed since it was chosen");
        let read = usize::try_from(read).map_err(gone)?;
        self.offset += read as u64;
        Ok(read)
    }
}

thread_local! {
    static SESSION: RefCell<Session<Browser>> = RefCell::new(Session::new(Browser));
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request.
#[unsafe(no_mangle)]
extern "C" fn reset_buffer(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Replaces the request with its answer. Returns false if that is a failure.
#[unsafe(no_mangle)]
extern "C" fn answer() -> bool {
    let answer = SESSION.with_borrow_mut(|session| session.answer(&BUFFER.take()));
    let is_done = answer.is_ok();
    BUFFER.set(answer.unwrap_or_else(|failure| failure).into_bytes());
    is_done
}
