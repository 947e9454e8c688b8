"""What every stage may use: errors, messages, files, secrets and versions."""
