//! The logs of a production run, and of a precompiler.

mod events;
mod lines;
mod name;
mod precompiler;
mod production;
