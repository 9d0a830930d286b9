"""Rates, sizes and timeouts. docs/sharing.md states them for users."""

PORT = 7420

MOST_USERS = 64
MOST_CONNECTIONS = 200
"""Admitted connections, with relays and consoles."""
MOST_WAITING = 128
"""Connections that have yet to show a secret. Windows can watch no more than 512 sockets."""
LONGEST_NAME = 24

LARGEST_TO_SERVER, LARGEST_TO_CLIENT = 16_384, 64_000_000
"""Bytes in a message to the server, and in one from it."""
PART_BYTES = 1_000
"""Bytes of NPCs in one part. With its headers, a datagram stays within IPv6's least, 1,280."""
LARGEST_DATAGRAM = 1_232
CHUNK = 262_144
LARGEST_WORLD, MOST_FILES = 2_000_000_000, 50_000

RATE, BURST = 400.0, 2_000.0
"""Messages a second for each of a connection's users, and how many may follow a stall."""

JOIN_COST = 25
"""How many messages a request to join counts as, since it is answered with a whole world."""

BROADCAST_EVERY = 5
"""Ticks between broadcasts of a snapshot: 18 a second, so that a lost one costs 56 ms."""

# In seconds.
PING_EVERY = 0.25
CALL_EVERY, AVATAR_EVERY = 0.5, 1.0
CONGESTED_AFTER = 1.0
"""A ping that is unanswered for this long stops parts over TCP, which would only queue up."""
UDP_LOST_AFTER = 1.5
ABSENT_AFTER = 2.0
"""A user who sends no pose for this long leaves the simulation, which frees whomever they hold."""
HELLO_WITHIN = 5.0
LOST_AFTER = 10.0
SLOT_KEPT = 120.0
"""For a user who has dropped out: their slot, and their place in the run of events."""
EVENTS_KEPT = 20_000
