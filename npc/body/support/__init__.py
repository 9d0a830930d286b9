"""How a body rests on what bears it: a seat, a rail, a wheelchair, or uneven ground."""
