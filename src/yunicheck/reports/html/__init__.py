"""report.html, with its drawings and templates."""
