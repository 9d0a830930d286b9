"""The master node's services, as JSON over HTTP."""

import urllib.request
from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from passerby.devices.lab.gear_config import Address
from passerby.devices.lab.gear_file import Stage
from passerby_base.errors import PasserbyError

TIMEOUT, LONGEST_REPLY = 3.0, 4_000_000
FORMAT = "ubii.dataStructure.Object3DList"
TOPICS: dict[Stage, str] = {
    "targets": "/avatar/ik_targets",
    "velocities": "/avatar/target_velocities",
    "pose": "/avatar/current_pose/list",
}
TAGS: dict[Stage, list[str]] = {
    "targets": ["ik targets"],
    "velocities": ["avatar", "bones", "control", "velocity"],
    "pose": ["avatar", "bones", "pose"],
}


class MasterError(PasserbyError):
    """The master has answered with an error, or with what no master would say."""


class Component(NamedTuple):
    """A topic that a client has registered for one stage."""

    stage: Stage
    topic: str
    publishes: bool


class _ComponentReply(msgspec.Struct, rename="camel"):
    topic: str = ""
    io_type: int | str = 0
    message_format: str = FORMAT
    tags: list[str] = []


class _ComponentList(msgspec.Struct):
    elements: list[_ComponentReply] = []


class _Server(msgspec.Struct, rename="camel"):
    port_topic_data_ws: int | str


class _Registered(msgspec.Struct):
    id: str = ""


class _Reply(msgspec.Struct, rename="camel"):
    error: dict[str, Any] | None = None
    server: _Server | None = None
    client: _Registered | None = None
    device: _Registered | None = None
    component_list: _ComponentList | None = None


class Services:
    """One client's calls to the master. Any may raise OSError, HTTPException or MasterError."""

    def __init__(self, master: Address) -> None:
        self._master = master
        self.client = ""
        self._device = ""
        # With no other handler it uses no proxy and follows no redirect, so it stays at that host.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())

    def join(self) -> str:
        """Register as a client. Returns the address of the data socket."""
        server = self._call("server_configuration").server
        port = str(server.port_topic_data_ws) if server else ""
        if not (port.isascii() and port.isdigit() and len(port) < 6 and 0 < int(port) < 2**16):
            raise MasterError("it names no port for WebSockets")
        client = self._call("client/registration", client={"name": "Passerby"}).client
        if not (client and 0 < len(client.id) <= 100):
            raise MasterError("it gave no client id")
        self.client = client.id
        return f"ws://{Address(self._master.host, int(port))}/?clientID={quote(client.id)}"

    def register_components(self, components: Iterable[Component]) -> None:
        listed = [
            {
                "name": f"Passerby's {component.stage}",
                "topic": component.topic,
                "messageFormat": FORMAT,
                "ioType": 0 if component.publishes else 1,
                "tags": TAGS[component.stage],
            }
            for component in components
        ]
        device = {"name": "Passerby", "clientId": self.client, "deviceType": 0}
        known = self._call("device/registration", device=device | {"components": listed}).device
        self._device = known.id if known else ""

    def find(self, stage: Stage) -> list[Component]:
        found = self._call("component/get_list", component={"tags": TAGS[stage]}).component_list
        return [
            Component(stage, component.topic, component.io_type in (0, "PUBLISHER"))
            for component in (found.elements if found else ())
            if component.message_format == FORMAT and set(TAGS[stage]) <= set(component.tags)
            if 0 < len(component.topic) <= 256 and component.topic.isprintable()
        ]

    def subscribe(self, topics: list[str], dropped: list[str]) -> None:
        lists = {"subscribeTopics": topics, "unsubscribeTopics": dropped}
        asked = {"clientId": self.client} | {key: listed for key, listed in lists.items() if listed}
        self._call("topic_subscription", topicSubscription=asked)

    def leave(self) -> None:
        """Deregister, or peers would go on finding our components."""
        try:
            if self._device:
                device = {"id": self._device, "clientId": self.client}
                self._call("device/deregistration", device=device)
        finally:
            if self.client:
                self._call("client/deregistration", client={"id": self.client})

    def _call(self, service: str, **fields: object) -> _Reply:
        request = urllib.request.Request(
            f"http://{self._master}/services/json",
            msgspec.json.encode({"topic": f"/services/{service}", **fields}),
            {"Content-Type": "application/json"},
        )
        with self._opener.open(request, timeout=TIMEOUT) as response:
            status = response.status
            content = response.read(LONGEST_REPLY)
        try:
            reply = msgspec.json.decode(content, type=_Reply)
        except (ValueError, RecursionError):
            raise MasterError(f"its answer, HTTP {status}, is not a master node's") from None
        if reply.error is not None:
            cause = reply.error.get("message") or reply.error.get("title")
            raise MasterError(f"{service}: {cause}")
        return reply
