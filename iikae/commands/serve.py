"""`iikae serve`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from iikae.commands import common, engines
from iikae.commands.groups import with_options
from iikae.entries import checked_tags
from iikae.errors import needs_extra
from iikae.language.codes import normalise
from iikae.retriever import Settings
from iikae.translator import Hardness

_PATIENCE = 65.0  # Seconds that a request may wait for an engine's rate limit, whose shortest window is a minute.


@with_options(engine_options=engines.engine_options, hardness=engines.hardness)
def serve(
    store: common.StoreOption,
    engine_options: engines.EngineOptionsFor,
    hardness: Hardness,
    host: Annotated[
        str, typer.Option(envvar="IIKAE_HOST", help="Where to listen. Anything but loopback needs a key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="IIKAE_PORT", min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(envvar="IIKAE_WORKERS", min=1, help="Processes that answer requests.")] = 1,
    preset: common.PresetOption = "safe",
    lang: Annotated[
        str | None, typer.Option(metavar="LANG", help="Lets the first write make the store, in this language.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="TAG", help="Every route sees, and writes, only entries with all these tags."),
    ] = None,
    keys: Annotated[
        Path | None,
        typer.Option(envvar="IIKAE_KEYS", metavar="FILE", help="A TOML file of API keys, each with its tags."),
    ] = None,
    engine: engines.OptionalEngineOption = None,
    engine_first: engines.EngineFirstOption = False,
    to: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_TO", metavar="LANG", help="A target language; repeat for more, the default first."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_ALLOW_HOSTS", metavar="NAME", help="A host name that clients call the service by."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_ALLOW_ORIGINS", metavar="URL", help="A site whose pages may call the service."),
    ] = None,
    log_hits: common.LogHitsOption = False,
    access_log: Annotated[
        bool, typer.Option("--access-log", envvar="IIKAE_ACCESS_LOG", help="Log each request, without its text.")
    ] = False,
) -> None:
    """Serve the HTTP API and the page on which a corpus is looked after. A key for everything is IIKAE_API_KEY."""
    with needs_extra("serve"):
        from iikae.service.keys import Key, read_keys
        from iikae.service.options import Options
        from iikae.service.run import run

    secret = os.environ.get("IIKAE_API_KEY", "").strip()
    own_key = (Key("IIKAE_API_KEY", secret, write=True),) if secret else ()
    run(
        Options(
            store=store,
            host=host,
            port=port,
            workers=workers,
            keys=own_key + (read_keys(keys) if keys else ()),
            tags=checked_tags(tag or ()),
            allowed_hosts=tuple(allow_host or ()),
            allowed_origins=tuple(allow_origin or ()),
            preset=Settings.of(preset).name,
            lang=lang,
            engine=engine,
            engine_options=replace(engine_options(store), patience=_PATIENCE),
            hardness=hardness,
            engine_first=engine_first,
            targets=tuple(map(normalise, to or ())),
            log_hits=log_hits,
            access_log=access_log,
        )
    )
