"""The LLM protocol on a real llama.cpp server. Its model is too small to write a useful list."""

from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel

from enricher import EnricherError
from enricher.profile.topics import LLMEndpoint
from enricher.topics.learning import llm_curation
from enricher.topics.learning.llm_client import ask
from tests.support.llama import llama_server

pytestmark = pytest.mark.engines
KEY = "not-a-real-key"


class Choice(BaseModel):
    subject: Literal["sport", "cooking"]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    options = ["--ctx-size", "2048", "--parallel", "1", "--predict", "24", "--temp", "0", "--threads", "1"]
    with llama_server(tmp_path_factory.mktemp("llama"), *options, "--api-key", KEY) as url:
        yield LLMEndpoint(url, "any", KEY)


def test_the_server_holds_its_answer_to_our_schema(endpoint):
    assert isinstance(ask(endpoint, "Name the text's subject.", "The striker scored a goal.", Choice), Choice)


def test_a_list_that_passes_the_servers_limit_is_known_to_be_cut(endpoint):
    with pytest.raises(EnricherError, match="cut short by its limit of tokens"):
        llm_curation.suggest_list(endpoint, [("cricket", 18), ("bushfires", 7)], ["Australia wins the Test"], 300)


def test_a_prompt_that_is_too_long_and_a_wrong_key_are_named(endpoint):
    with pytest.raises(EnricherError, match=r"answered 400: .*context"):
        ask(endpoint, "Name the text's subject.", "goal " * 3000, Choice)
    with pytest.raises(EnricherError, match="answered 401"):
        ask(replace(endpoint, api_key="wrong"), "Name the text's subject.", "A goal.", Choice)
