"""What a host does to the database and the process: starting safely, backups and check-ups."""
