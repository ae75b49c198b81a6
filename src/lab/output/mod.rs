//! What a command shows: documents, tables, plots, JSON and CSV. It uses no other part of the laboratory.

pub mod html;
pub mod json;
pub mod table;
pub mod terminal;
