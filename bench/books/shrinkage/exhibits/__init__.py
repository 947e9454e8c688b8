"""The chapter's figures and comparison tables, rebuilt from measurements."""
