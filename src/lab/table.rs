//! One table of results, printed as text, Markdown or HTML.
