//! Tests of the real binary and the public API, on caches that real JDKs wrote.

mod bad_input;
mod browser;
mod check;
mod commands;
mod doctor;
mod findings;
mod floors;
mod gates;
mod hostile_names;
mod jvm_output;
mod layouts;
mod library;
mod live_doctor;
mod live_jvm;
mod logs;
mod manual;
mod names;
mod other_builds;
mod reading;
mod release;
mod replay;
mod rules;
mod snapshots;
mod support;
