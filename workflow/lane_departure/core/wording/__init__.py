"""Everything the product says, in English and Chinese."""
