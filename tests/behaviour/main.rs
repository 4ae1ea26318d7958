//! Tests of the real binary and the public API, on caches that real JDKs wrote.

mod bad_input;
mod browser;
mod check;
mod commands;
mod findings;
mod hostile_names;
mod jvm_output;
mod live_jvm;
mod manual;
mod reading;
mod replay;
mod rules;
mod snapshots;
mod support;
