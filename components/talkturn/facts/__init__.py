"""Clinical facts, each with its status and its turns."""
