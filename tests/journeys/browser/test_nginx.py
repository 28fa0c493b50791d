import asyncio
import contextlib
import re
import shutil
import socket
from ipaddress import ip_network

import pytest
import trustme

from tests.harness import ROOT, eventually
from tests.journeys.browser.browser import LAN_DOMAIN, invite, press, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server { listen 127.0.0.1:PORT ssl; ssl_certificate site.pem; ssl_certificate_key site.pem; LOCATION }
}
"""


@contextlib.asynccontextmanager
async def nginx(folder, server_port):
    """With TLS, and the block that the hosting page gives. Yields its port."""
    manual = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace(":8765", f":{server_port}")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    trustme.CA().issue_cert(f"*.{LAN_DOMAIN}").private_key_and_cert_chain_pem.write_to_path(
        folder / "site.pem"
    )
    configuration = CONFIGURATION.replace("PORT", str(port)).replace("LOCATION", location)
    (folder / "nginx.conf").write_text(configuration, encoding="utf-8")
    process = await asyncio.create_subprocess_exec(NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
    try:
        await eventually((folder / "nginx.pid").exists, "nginx to listen")
        yield port
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed.")
async def test_an_invitation_through_nginx_with_tls(stage, tmp_path):
    settings = {"admin_password": "sesame", "trusted_proxy": (ip_network("127.0.0.1"),)}
    port = await stage.keep(nginx(tmp_path, (await stage.serve(**settings)).port))
    site = stage.new_url(port, "https")
    host = await stage.visit(url=f"{site}flip")
    link = await invite(host)
    assert re.fullmatch(rf"{site}flip/#\w{{8}}", link)

    friend = await stage.visit(name="Bea", page=await stage.own_tab(), url=link)
    await press(friend, "Take your seat")
    await press(host, "Play 6")

    await sees(friend, "Your turn")

    await host.goto(f"{site}flip/")
    await press(host, "Ada", "Host’s tools")
    await host.get_by_label("Admin password").wait_for()
