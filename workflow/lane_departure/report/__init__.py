"""One outline, in two languages, as HTML and PDF."""
