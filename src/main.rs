//! The `darkswitch` program: the laboratory, and the strongest personality as a UCI engine.

mod cli;
mod lab;

fn main() {}
