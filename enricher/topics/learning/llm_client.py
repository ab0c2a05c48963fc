"""Ask an OpenAI-compatible endpoint for JSON of a given shape. Its answer is untrusted text."""

import json
from typing import Any, TypeVar

import requests
from pydantic import BaseModel, ValidationError
from requests.adapters import HTTPAdapter, Retry

from enricher.errors import ConfigurationError, UnavailableError, cause_of
from enricher.preprocess.characters import is_printable
from enricher.profile.topics import LLMEndpoint

TRIES = 3
# A model on a CPU may take many minutes over a long answer.
_TIMEOUTS = (10, 900)
_LARGEST_ANSWER = 2_000_000
_BUSY = (429, 500, 502, 503, 504)
_UNCHANGED = "Nothing was changed."
Answer = TypeVar("Answer", bound=BaseModel)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None


def ask(endpoint: LLMEndpoint, instructions: str, data: str, shape: type[Answer]) -> Answer:
    """All of the shape's fields must be required, and have no limits of length, which Azure refuses."""
    schema = shape.model_json_schema()
    # llama.cpp only constrains the answer by the schema, and never shows it to the model.
    instructions = f"{instructions}\n\nAnswer with JSON of this schema, and nothing else:\n{json.dumps(schema)}"
    request = {
        "model": endpoint.model,
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": data}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
    }
    try:
        completion = _Completion.model_validate_json(_post(endpoint, request))
        choice = completion.choices[0]
    except (ValidationError, IndexError):
        raise ConfigurationError(f"{endpoint} did not answer as a chat completions API does. {_UNCHANGED}") from None
    # Ollama cuts a long prompt silently. No tokeniser makes fewer tokens of a text than it has words.
    read = completion.usage and completion.usage.prompt_tokens
    if read and read < len(f"{instructions} {data}".split()):
        raise ConfigurationError(f"{endpoint} read only {read} tokens. Give its model a longer context. {_UNCHANGED}")
    if choice.finish_reason in ("length", "content_filter"):
        cause = "a content filter" if choice.finish_reason == "content_filter" else "its limit of tokens"
        raise ConfigurationError(f"The answer of {endpoint} was cut short by {cause}. {_UNCHANGED}")
    try:
        return shape.model_validate_json(choice.message.content or "")
    except ValidationError:
        raise ConfigurationError(f"The answer of {endpoint} is not the JSON that we asked for. {_UNCHANGED}") from None


def _post(endpoint: LLMEndpoint, request: dict[str, Any]) -> bytes:
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
    retry = Retry(
        TRIES - 1, read=0, allowed_methods=["POST"], status_forcelist=_BUSY, backoff_factor=1, raise_on_status=False
    )
    try:
        with requests.Session() as session:
            session.mount(endpoint.completions_url, HTTPAdapter(max_retries=retry))
            # A redirect would send the user's text to a host that they did not name.
            response = session.post(
                endpoint.completions_url,
                json=request,
                headers=headers,
                timeout=_TIMEOUTS,
                allow_redirects=False,
                stream=True,
            )
            body = b""
            for chunk in response.iter_content(_LARGEST_ANSWER // 10):
                body += chunk
                if len(body) > _LARGEST_ANSWER:
                    raise ConfigurationError(f"{endpoint} sent over {_LARGEST_ANSWER:,} bytes. {_UNCHANGED}")
    except requests.RequestException as error:
        raise UnavailableError(f"Cannot reach {endpoint}: {_shown(cause_of(error), endpoint)}. {_UNCHANGED}") from None
    if response.status_code != 200:
        said = _shown(body.decode(errors="replace"), endpoint)
        kind = UnavailableError if response.status_code in _BUSY else ConfigurationError
        raise kind(f"{endpoint} answered {response.status_code}: {said}. {_UNCHANGED}")
    return body


def _shown(text: str, endpoint: LLMEndpoint) -> str:
    """Some servers repeat a wrong key in their message."""
    if endpoint.api_key:
        text = text.replace(endpoint.api_key, "...")
    return "".join(filter(is_printable, " ".join(text.split())[:400]))
