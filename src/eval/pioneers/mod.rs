//! The evaluations of the first chess programs.
