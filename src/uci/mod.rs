
pub mod book;
