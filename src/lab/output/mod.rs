//! What a command shows: documents, tables, plots, JSON and CSV. It uses no other part of the laboratory.

pub mod console;
mod csv;
mod document;
pub mod html;
pub mod json;
mod progress;
pub mod steps;
mod table;
pub mod terminal;
pub mod text;

pub(crate) use console::{note, out};
pub use document::{Document, Form};
pub use json::Json;
pub use progress::Progress;
pub use table::{Cell, Table};
