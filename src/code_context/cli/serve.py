"""`code-context serve`."""

from code_context.settings.server import load_server_settings


def serve(*, port: int = 8080, host: str = "127.0.0.1") -> None:
    """Run the GitHub App. It needs APP_ID, APP_PRIVATE_KEY and WEBHOOK_SECRET, and keeps its data in DATA_DIR.

    Parameters
    ----------
    port
        The port for POST /webhook and GET /health. 0 takes a free one.
    host
        The address to listen on. In a container, give 0.0.0.0.
    """
    settings = load_server_settings()
    # Imported late, so that --help and a missing setting answer at once.
    from code_context.app.server import run_server

    run_server(settings, host, port)
