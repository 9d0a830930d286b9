"""Events in plain words."""

from worlds import Event


def narrate(event: Event) -> str:
    npc, user, detail = event.npc, f"the {event.user}", event.detail
    match event.kind:
        case "noticed":
            words = f"{npc} notices {user}, {detail['distance']:.1f} m away"
        case "engaged":
            words = f"{npc} stops and turns"
        case "gesture" if detail["name"] is None:
            words = f"{user} gestures, but {detail['reason']}"
        case "gesture":
            words = f"{user} gestures {detail['name']} (score {detail['score']:.2f})"
        case "response":
            words = f"{npc} answers, by rule {detail['rule']} of {detail['file']}: "
            words += ", ".join(step for step in detail["steps"] if not step.startswith("say "))
        case "said":
            words = f'{npc} says "{detail["text"]}"'
        case "released":
            words = f"{npc} is released: {detail['reason']}"
        case "unreachable":
            words = f"{npc} finds no way to {[round(value, 1) for value in detail['goal']]}"
        case _:
            words = event.kind
    return f"{event.time:6.1f} s  {words}"
