"""Results as JSON, tables and pages. Import from the modules: each loads only what it needs."""
