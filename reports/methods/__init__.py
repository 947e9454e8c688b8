"""The section on methods of a sweep's report, as prose for a paper."""
