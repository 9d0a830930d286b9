"""NPCs' perception, behaviour, animation and bodies. Start reading at people.py."""
