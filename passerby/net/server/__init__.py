"""The server and the relay. Start reading at server.py."""
