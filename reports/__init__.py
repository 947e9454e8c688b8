"""Tables, figures and pages. Import the module you need: the package itself loads nothing."""
