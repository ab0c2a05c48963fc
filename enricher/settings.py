"""Settings, from flags, then `ENRICHER_*` variables, then `enricher.toml`."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, FilePath, SecretStr, ValidationError, field_validator

from enricher.errors import ConfigurationError, suggest
from enricher.language_codes import language_code

_PREFIX = "ENRICHER_"
# Read elsewhere, meant for the tests, or set by Kubernetes for a service named "enricher".
_NOT_SETTINGS = re.compile(r"home|config|conda_channel|test_.*|(.*_)?(service_(host|port).*|port_\d+_(tcp|udp).*)")
# Names that the engines, their ingest pipelines or our own pipeline give a meaning.
_ENGINES_FIELDS = (
    "_data_stream_timestamp _doc _doc_count _dynamic_templates _feature _field_names _id _if_primary_term _if_seq_no "
    "_ignored _ignored_source _index _index_mode _inference_fields _ingest _nested_path _primary_term _routing _score "
    "_seq_no _size _source _tier _tsid _type _version _version_type _yrank_enricher"
).split()
# "internal" is the user's word that no writer sets versions of its own.
WriterVersions = Literal["unknown", "internal"]
NewTopics = Literal["auto", "review", "off"]
Model = TypeVar("Model", bound=BaseModel)


class ExtractionSettings(BaseModel):
    """What decides a text's keyphrases."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    method: str = "yrank"
    top: Annotated[int, Field(ge=1, le=100)] = 10
    language: str | None = None
    spacy_model: str | None = None
    vectors: Path | None = None
    names: bool = False
    min_topic_score: Annotated[float, Field(ge=0, le=1)] = 0

    @field_validator("language")
    @classmethod
    def _reduce_to_code(cls, language: str | None) -> str | None:
        return None if language in (None, "auto") else language_code(language or "")

    @field_validator("vectors")
    @classmethod
    def _make_absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()


_OF_A_JOB = {
    *ExtractionSettings.model_fields,
    *"index fields language_field output_field profile rules vocabulary tags_field writer_versions max_rate".split(),
    "new_topics",
}


class Settings(ExtractionSettings):
    opensearch_url: SecretStr = SecretStr("http://localhost:9200")
    opensearch_username: str | None = None
    opensearch_password: SecretStr | None = None
    opensearch_api_key: SecretStr | None = None
    opensearch_ca: FilePath | None = None
    opensearch_client_cert: FilePath | None = None
    opensearch_client_key: FilePath | None = None
    opensearch_aws_region: str | None = None
    redis_url: SecretStr | None = None
    redis_ca: FilePath | None = None
    redis_sentinels: tuple[str, ...] = ()
    redis_sentinel_password: SecretStr | None = None
    namespace: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")] = "yrank-enricher"

    fields: tuple[str, ...] = ()
    language_field: str | None = None
    output_field: Annotated[str, Field(pattern=r"^_?[A-Za-z][A-Za-z0-9_-]{0,63}$")] = "keyphrases"
    # A file, or "auto" to learn one for an index that is large enough, or "none".
    profile: str = "auto"
    rules: Path | None = None
    # What a profile's topics are learnt from, if not the text alone.
    vocabulary: Path | None = None
    tags_field: str | None = None
    new_topics: NewTopics = "auto"
    llm_url: SecretStr | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    writer_versions: WriterVersions = "unknown"
    max_rate: Annotated[float, Field(ge=0)] | None = None

    workers: Annotated[int, Field(ge=1, le=1024)] | None = None
    task_timeout: Annotated[int, Field(ge=2)] = 45
    log_format: Literal["text", "json"] = "text"
    metrics_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    metrics_host: str = "127.0.0.1"
    heartbeat_file: Path | None = None

    serve_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    # 0 takes any free port.
    serve_port: Annotated[int, Field(ge=0, le=65535)] = 8000
    serve_token: SecretStr | None = None
    serve_edit_token: SecretStr | None = None
    serve_filters: Annotated[tuple[Annotated[str, Field(pattern=r"^[^*\s]+$")], ...], Field(max_length=10)] = ()
    serve_origins: tuple[str, ...] = ()

    @field_validator("output_field")
    @classmethod
    def _check_output_field(cls, name: str) -> str:
        if name in _ENGINES_FIELDS:
            raise ValueError(f"the engine has its own use for {name}. Choose another name, such as _facets")
        return name

    @field_validator("llm_url")
    @classmethod
    def _check_llm_url(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None and not _is_url(url.get_secret_value(), ("http", "https")):
            raise ValueError("it must look like http://localhost:11434/v1")
        return url

    @field_validator("llm_api_key")
    @classmethod
    def _check_llm_api_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key is not None and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("it must be ASCII characters with no space")
        return key

    @field_validator("serve_origins")
    @classmethod
    def _check_origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        """In the form in which browsers send them."""
        parts = [re.fullmatch(r"(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)/?", one.lower(), re.A) for one in origins]
        if not all(parts):
            raise ValueError("each must look like https://www.example.org, with no path or wildcard")
        return tuple(re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", part[1]) for part in parts if part)

    @field_validator("serve_token", "serve_edit_token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and not re.fullmatch(r"[!-~]{16,}", token.get_secret_value()):
            raise ValueError("it must be 16 or more ASCII characters with no space; `openssl rand -hex 16` makes one")
        return token

    @field_validator("redis_sentinels")
    @classmethod
    def _check_sentinels(cls, addresses: tuple[str, ...], info: Any) -> tuple[str, ...]:
        if not all(
            re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\]):\d+", one) and _is_url(f"redis://{one}", ("redis",))
            for one in addresses
        ):
            raise ValueError("each must look like host:26379")
        if addresses and not info.data.get("redis_url"):
            raise ValueError("it needs redis_url, with the primary's name as its host, as in redis://mymaster")
        return addresses

    @field_validator("fields", "redis_sentinels", "serve_filters", "serve_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, fields: Any) -> Any:
        if isinstance(fields, str):
            return tuple(dict.fromkeys(name.strip() for name in fields.split(",") if name.strip()))
        return fields

    @field_validator("opensearch_url", "redis_url")
    @classmethod
    def _check_url(cls, url: SecretStr | None, info: Any) -> SecretStr | None:
        schemes = ("redis", "rediss", "unix") if info.field_name == "redis_url" else ("http", "https")
        if url is not None and not _is_url(url.get_secret_value(), schemes):
            raise ValueError(
                f"it must look like {schemes[0]}://host:port or {schemes[1]}://host:port, "
                "with any special character in a password percent-encoded"
            )
        return url

    @property
    def extraction(self) -> ExtractionSettings:
        return ExtractionSettings(**{name: getattr(self, name) for name in ExtractionSettings.model_fields})

    def given(self, name: str) -> Any:
        """A setting's value if the user gave it, and None if it is only the default."""
        return getattr(self, name) if name in self.model_fields_set else None

    def as_environment(self) -> dict[str, str]:
        """The variables that give a child process these settings."""

        def text(value: Any) -> str:
            if isinstance(value, SecretStr):
                return value.get_secret_value()
            return ",".join(value) if isinstance(value, tuple) else "" if value is None else str(value)

        return {_PREFIX + name.upper(): text(value) for name, value in self}


class NamedJob(NamedTuple):
    name: str
    settings: Settings


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    return _merge(flags, _read_file()[0])


def load_jobs(index: str | None, **flags: Any) -> list[NamedJob]:
    """The file's `[[jobs]]`, or those for one index, which needs no entry there."""
    shared, tables = _read_file()
    chosen = [table for table in tables if index in (None, table["index"])]
    if flags.get("output_field") and index:
        default = shared.get("output_field", Settings.model_fields["output_field"].default)
        chosen = [table for table in chosen if table.get("output_field", default) == flags["output_field"]]
    if not chosen and index is None:
        raise ConfigurationError("Name an index, or list [[jobs]] in enricher.toml.")
    jobs: dict[tuple[str, str], NamedJob] = {}
    for table in chosen or [{"index": index}]:
        name = table.pop("index")
        try:
            settings = _merge(flags, shared | table)
        except ConfigurationError as error:
            raise ConfigurationError(f"The job for {name}: {error}") if chosen else error from None
        if (name, settings.output_field) in jobs:
            raise ConfigurationError(
                f"Two jobs would write {settings.output_field} in {name}. Give one another output_field."
            )
        jobs[name, settings.output_field] = NamedJob(name, settings)
    return list(jobs.values())


def _merge(flags: dict[str, Any], in_file: dict[str, Any]) -> Settings:
    # Here, so that a program which only extracts does not wait for it.
    from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource

    class Variables(EnvSettingsSource):
        def prepare_field_value(self, field_name: str, field: Any, value: Any, value_is_complex: bool) -> Any:
            return None if _is_service_link(value or "") else value

    class Merged(Settings, BaseSettings):  # type: ignore[misc]
        @classmethod
        def settings_customise_sources(cls, settings_cls: Any, init_settings: Any, *_: Any, **__: Any) -> Any:
            variables = Variables(settings_cls, env_prefix=_PREFIX, env_ignore_empty=True)
            return init_settings, variables, InitSettingsSource(settings_cls, in_file)

    _refuse_unknown_variables()
    merged = validated(Merged, {name: value for name, value in flags.items() if value is not None})
    return Settings.model_construct(merged.model_fields_set, **dict(merged))


def validated(model: type[Model], values: dict[str, Any]) -> Model:
    try:
        return model(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        name, reason = str(fault["loc"][0]), fault["msg"].removeprefix("Value error, ").rstrip(".")
        message = f"Bad setting {name} ({_PREFIX}{name.upper()}): {reason[0].lower()}{reason[1:]}"
        raise ConfigurationError(message if message.endswith("?") else message + ".") from None


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _is_url(url: str, schemes: tuple[str, ...]) -> bool:
    try:
        parts = urlsplit(url)
        has_address = parts.path if parts.scheme == "unix" else parts.hostname and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in schemes and bool(has_address) and "@" not in parts.path + parts.query + parts.fragment


def _read_file() -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The shared settings, and the jobs. The library's reader takes no byte order mark, and ignores a missing file."""
    chosen = os.environ.get(_PREFIX + "CONFIG")
    path = Path(chosen or "enricher.toml")
    if not chosen and not path.exists():
        return {}, []
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ConfigurationError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ConfigurationError(f"Cannot read the settings in {path}: {error}") from None
    jobs = values.pop("jobs", [])
    for key in values.keys() - Settings.model_fields.keys():
        raise ConfigurationError(f"Unknown setting {key!r} in {path}.{suggest(key, [*Settings.model_fields, 'jobs'])}")
    _check_jobs(jobs, path)
    return values, jobs


def _check_jobs(jobs: Any, path: Path) -> None:
    if not isinstance(jobs, list) or not all(isinstance(job, dict) for job in jobs):
        raise ConfigurationError(f"Begin each job in {path} with [[jobs]], in double brackets.")
    for job in jobs:
        for key in job.keys() - _OF_A_JOB:
            if key in Settings.model_fields:
                raise ConfigurationError(f"All jobs share {key}, so put it above the first [[jobs]] in {path}.")
            raise ConfigurationError(f"Unknown setting {key!r} of a job in {path}.{suggest(key, _OF_A_JOB)}")
        if not (isinstance(job.get("index"), str) and job["index"]):
            raise ConfigurationError(f'Each job in {path} needs an index, as in index = "articles".')


def _refuse_unknown_variables() -> None:
    known = {_PREFIX + name.upper() for name in Settings.model_fields}
    for variable, value in os.environ.items():
        is_for_others = _NOT_SETTINGS.fullmatch(variable.removeprefix(_PREFIX).lower()) or _is_service_link(value)
        if variable.startswith(_PREFIX) and value and not is_for_others and variable.upper() not in known:
            raise ConfigurationError(f"Unknown variable {variable}.{suggest(variable, known)}")


def _is_service_link(value: str) -> bool:
    """Kubernetes sets ENRICHER_SERVE_PORT to such a value for a service named "enricher-serve"."""
    return value.startswith("tcp://")
