"""A Ubi-Interact master node on loopback: the few services that we use, and the data socket."""

import json
import threading
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.lab.vrpn_server import until


def topic_of(data):
    """Of TopicData with one record, whose first field is a topic of under 128 bytes."""
    at = next(k for k in range(1, 5) if data[k] < 0x80) + 1
    return data[at + 2 : at + 2 + data[at + 1]].decode()


class Master:
    def __init__(self):
        self.clients, self.devices, self.sockets, self.last = {}, {}, {}, {}
        self.pongs, self.answers = 0, {}
        self.cut_off = set()
        """Pairs of a client and a deleted topic, to which it still counts as subscribed."""
        self.subscriptions = 0
        self._lock = threading.RLock()
        master = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                service = asked["topic"].removeprefix("/services/")
                with master._lock:
                    reply = master.answers.get(service) or master._answer(service, asked)
                self.send_response(200 if self.path == "/services/json" else 404)
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

            def log_message(self, *what):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._data = serve(self._attend, "127.0.0.1", 0)
        self.port, self.data_port = self._http.server_port, self._data.socket.getsockname()[1]
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._data.serve_forever, daemon=True).start()

    def publish(self, data, topic=None):
        with self._lock:
            self.last[topic := topic or topic_of(data)] = data
            for client, topics in self.clients.items():
                if topic in topics and (client, topic) not in self.cut_off:
                    self.send(client, data)

    def delete(self, topic):
        """As the real one does, ten seconds after the topic's publisher has died."""
        with self._lock:
            del self.last[topic]
            self.cut_off |= {(client, topic) for client in self.clients}

    def send(self, client, data):
        with suppress(KeyError, ConnectionClosed):
            self.sockets[client].send(data)

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        self._data.shutdown()

    def _attend(self, socket):
        self.sockets[socket.request.path.partition("clientID=")[2]] = socket
        with suppress(ConnectionClosed):
            socket.send("PING")
            for message in socket:
                if message == "PONG":
                    self.pongs += 1
                else:
                    self.publish(message)

    def _answer(self, service, asked):
        match service:
            case "server_configuration":
                return {"server": {"portTopicDataWs": str(self.data_port)}}
            case "client/registration":
                self.clients[name := str(uuid.uuid4())] = set()
                return {"client": asked["client"] | {"id": name}}
            case "device/registration":
                self.devices[name := str(uuid.uuid4())] = asked["device"]
                return {"device": asked["device"] | {"id": name}}
            case "component/get_list":
                found = [
                    component | {"ioType": ("PUBLISHER", "SUBSCRIBER")[component["ioType"]]}
                    for device in self.devices.values()
                    for component in device["components"]
                    if set(asked["component"]["tags"]) <= set(component["tags"])
                ]
                return {"componentList": {"elements": found}}
            case "topic_subscription":
                request = asked["topicSubscription"]
                until(lambda: request["clientId"] in self.sockets)  # its handler may be yet to run
                for topic in request.get("unsubscribeTopics", ()):
                    self.clients[request["clientId"]].discard(topic)
                    self.cut_off.discard((request["clientId"], topic))
                for topic in request.get("subscribeTopics", ()):
                    self.subscriptions += 1
                    self.clients[request["clientId"]].add(topic)
                    if topic in self.last and (request["clientId"], topic) not in self.cut_off:
                        self.send(request["clientId"], self.last[topic])
            case "device/deregistration":
                del self.devices[asked["device"]["id"]]
            case "client/deregistration":
                del self.clients[asked["client"]["id"]]
            case _:
                return {"error": {"message": f"no service {service}"}}
        return {"success": {}}
