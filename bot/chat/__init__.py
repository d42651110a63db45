"""The Discord client. It turns interactions into actions, and the outbox into posts."""
