"""`enricher models`."""

from typing import Annotated

import typer

from enricher.cli.options import settings_from

app = typer.Typer(help="List and install language models.", no_args_is_help=True)


@app.command("list")
def list_models() -> None:
    """Show the languages, and which are installed."""
    from enricher import models
    from enricher.machine import home
    from enricher.nlp.languages import LANGUAGES

    for code, language in LANGUAGES.items():
        state = "installs on first use" if language.installs_itself else "not installed"
        if code in models.installed_languages():
            state = f"installed: {_licences(code)}"
        print(f"{code}  {language.name:<11} {state}")
    print("\nAny other language, and one of these until it is installed, is read with no tagger.")
    print(f"Models are kept in {home() / 'models'}. Copy that folder to prepare an offline machine.")


@app.command()
def install(languages: Annotated[list[str], typer.Argument(help="Language codes, such as de es.")]) -> None:
    """Download and prepare models. Running workers then pick up the documents that waited for them."""
    from enricher import models
    from enricher.language_codes import language_code

    settings_from({})
    for code in (language_code(name) for names in languages for name in names.split(",")):
        folder = models.install(code)
        models.install_recogniser(code)
        print(f"{code} is installed in {folder}. Licences: {_licences(code)}.")


def _licences(code: str) -> str:
    from enricher.models import licences

    return ", ".join(f"{name} ({licence})" for name, licence in licences(code).items())
