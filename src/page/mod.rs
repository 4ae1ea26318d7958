//! The report as one page, and the drop page that makes it in a browser.

mod html;
mod of_inputs;
mod overview;
// Only a build for WebAssembly has the functions that lead into it.
#[cfg(feature = "web")]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod web;

pub use self::overview::Overview;
