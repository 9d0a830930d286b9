"""The first names that strangers are given."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from npc.body.characters import CHARACTERS
from npc.labels import label_of
from passerby_base.spelling import fold

_WOMEN = (
    "ada amara bea carmen chloe dana elif esme farah freya greta hana imani ines jun kira lena "
    "lucia maya mei nadia noor olga priya rosa sana tess uma vera wanda yara zoe"
)
_MEN = (
    "arjun ben bob carlos dev diego emil felix gus hugo idris ivan jonas kenji kofi leo luca malik "
    "mateo nils omar oscar pavel quinn rafa sam theo tomas umar viktor wei yusuf"
)
_MORE_WOMEN = (
    "abby adele agnes aisha akiko alba alice alma amina anika annie astrid aya beth bianca bridget "
    "camila carla celia clara cora daisy dalia daphne delia diana dina dora edith effie elena "
    "eliza elsa emma erin esther eva fatima fern fiona flora frida gemma gina gloria grace gwen "
    "hazel heidi helen hilda holly ida ingrid irene iris isla ivy jade jamila jane jasmine joanna "
    "josie joy judith julia kate kavya keiko laila laura leah lily linda lola lotte louise lydia "
    "mabel maeve margot maria marta megan mila mina miriam molly monica nancy naomi nell nia nina "
    "nora odile olive paloma paula pearl petra phoebe pilar polly rachel rania rita ruby ruth "
    "sadie salma selma shirin silvia simone sofia sonia stella susan talia tamara tara thea tina "
    "ursula valerie violet vivian wendy willa yasmin yuki zainab zara zelda"
)
_MORE_MEN = (
    "aaron adam ahmed akira albert alfie ali amir anders andre anton archie arthur axel basil "
    "bilal boris bruno caleb callum cedric chidi colin conrad cyrus daniel dario david dennis "
    "dmitri dylan eddie edgar elias enzo eric ethan ezra fabian farid finn frank fred gabriel "
    "gareth george gordon graham hamza harry hassan hector henry hiro howard ibrahim igor isaac "
    "jack jacob jamal jasper javier joel jorge joseph julian kamal karim keith kevin kiran kwame "
    "lars lewis liam lionel logan magnus marco martin max miguel milo moses murat nabil nathan "
    "neil nico noah nolan oliver otto owen pablo patrick pedro peter philip pierre rahul ramon "
    "ravi reuben rohan rory rufus ryan samir sanjay sean sergio silas simon stefan sven tariq "
    "thabo tim toby todd tristan vikram vincent walter warren xavier yuri zach"
)
WOMEN, MEN = _WOMEN.split(), _MEN.split()
"""The names that decide whether a named NPC looks like a woman or a man. Adding one would change
the looks of someone in an existing world."""
WOMEN_DEALT, MEN_DEALT = WOMEN + _MORE_WOMEN.split(), MEN + _MORE_MEN.split()
"""In the order that strangers get them."""
STRANGERS_LABELS = tuple(label_of(name, is_named=False) for name in WOMEN_DEALT + MEN_DEALT)


def unused_names(first_names: Sequence[str], taken: Collection[str]) -> Iterator[str]:
    """Unique names without end: the first names, and then the same with 2, 3 and so on.

    No stranger shares a first name with a named NPC, so a call for that one reaches nobody else.
    """
    folded = {fold(name) for name in taken}
    free = [name for name in first_names if name not in folded] or first_names
    numbered = (name if n == 1 else f"{name}{n}" for n in count(1) for name in free)
    return (name for name in numbered if name not in folded and name not in CHARACTERS)
