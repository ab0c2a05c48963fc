"""Named entities: people, organisations and places."""
