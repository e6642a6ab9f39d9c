import pytest
from pydantic import Field, ValidationError

from bot.base import Frozen
from bot.validation import field_problems


class Step(Frozen):
    text: str


class Recipe(Frozen):
    steps: tuple[Step, ...] = Field(min_length=1)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"step": []}, ["steps: is missing", "step: unknown key; did you mean `steps`?"]),
        ({"steps": []}, ["steps: is empty"]),
        ({"steps": "ghp_secret"}, ["steps: should be a list"]),
        ({"steps": [{"text": 1}]}, ["steps[0].text: should be text"]),
        ([], ["should be an object (in TOML, a table)"]),
    ],
)
def test_each_mistake_is_named_once_by_its_path(data, expected):
    with pytest.raises(ValidationError) as caught:
        Recipe.model_validate(data)
    assert list(map(str, field_problems(caught.value, Recipe.model_fields))) == expected
