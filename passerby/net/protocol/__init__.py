"""What both ends of a connection agree on. docs/protocol.md describes it."""
