"""Checks the OpenAPI document of a running server with independent tools. `run` installs them."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from openapi_spec_validator import validate

HERE = Path(__file__).resolve().parent
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="128" height="64"><circle cx="64" cy="32" r="30"/></svg>'


def generate_client(url, folder):
    document = httpx.get(f"{url}/api/openapi.json", trust_env=False)
    validate(document.json())
    (folder / "openapi.json").write_bytes(document.content)
    options = ["--meta", "none", "--fail-on-warning", "--config", HERE / "generator.yml"]
    files = ["--path", folder / "openapi.json", "--output-path", folder / "wall_client"]
    subprocess.run(["openapi-python-client", "generate", *options, *files], check=True)
    sys.path.append(str(folder))


def upload_and_follow(url, token):
    from wall_client import AuthenticatedClient
    from wall_client.api.default import follow, upload
    from wall_client.models import Status, UploadBody, Uploaded
    from wall_client.types import File

    def client(secret):
        return AuthenticatedClient(url, secret, httpx_args={"trust_env": False})

    body = UploadBody(file=File(PICTURE, "disc.svg"), width=2, height=1, caption="Café")
    uploaded = upload.sync(client=client(token), body=body)
    assert isinstance(uploaded, Uploaded), uploaded
    picture = follow.sync(uploaded.id, client=client(uploaded.receipt))
    assert (picture.status, picture.width, picture.caption) == (Status.PENDING, 2, "Café"), picture


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        binary, environment = os.environ["TILEWALL_BIN"], {"TILEWALL_DATA": str(folder / "data")}
        token = subprocess.check_output([binary, "token", "add", "bot", "--upload-only"], env=environment, text=True)
        serve = [binary, "serve", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().split()[-1]
                generate_client(url, folder)
                upload_and_follow(url, token.strip())
            finally:
                server.kill()
    print("The OpenAPI document is valid, and a generated client can upload.")


main()
