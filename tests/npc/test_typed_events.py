from dataclasses import replace

import pytest

from npc.events import Said


@pytest.mark.parametrize("change", [{"text": "Bye"}, {"tiem": 2.0}])
def test_replace_refuses_what_is_not_one_of_the_five_fields(change):
    with pytest.raises(TypeError):
        replace(Said(1.0, "me", "ada", text="Hi"), **change)
