"""What a report is made from, and what it says apart from how it looks."""
