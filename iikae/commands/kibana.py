"""`iikae kibana`."""

from typing import Annotated

import typer

from iikae.commands.common import StoreOption
from iikae.commands.output import print_line, warn
from iikae.errors import UsageError


def kibana(
    url: Annotated[
        str, typer.Argument(metavar="URL", help="Kibana's address; - prints the objects, for an import by hand.")
    ],
    store: StoreOption,
) -> None:
    """Install a server store's data views, saved searches and dashboard in Kibana."""
    if "://" not in store:
        raise UsageError("Kibana shows a store on a search server; give --store as http(s)://host:port/index")
    from iikae.stores.server import ServerStore
    from iikae.stores.server.kibana import install, saved_objects

    with ServerStore(store) as opened:
        if url == "-":
            print_line(saved_objects(opened).rstrip("\n"))
        else:
            print_line(install(opened, url))
            warn("Installed. The dashboard fills as queries are made with --log-hits.")
