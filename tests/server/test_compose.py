"""docker-compose.yml, as far as it can be checked without starting a container."""

import re
from pathlib import Path

import neo4j
import yaml

from authclust import server as local
from tests.surface import commands

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE.read_bytes())["services"]
SERVICE = SERVICES["neo4j"]


def test_ports_are_published_on_loopback_only_unless_the_proxy_is_asked_for():
    assert {name: own.get("profiles") for name, own in SERVICES.items()} == {
        "neo4j": None,
        "serve": None,
        "proxy": ["team"],
    }
    ports = [port for name in ("neo4j", "serve") for port in SERVICES[name]["ports"]]
    assert [port.split(":")[0] for port in ports] == ["127.0.0.1"] * 3


def test_the_service_takes_its_options_and_answers_to_the_proxy():
    _, name, *options = SERVICES["serve"]["command"]
    given = dict(commands())[name].make_context(name, options).params
    [domain] = given["allow_host"]
    assert {f"--from={domain}", f"--to=serve:{given['port']}"} < {*SERVICES["proxy"]["command"]}


def test_the_password_has_no_default():
    assert SERVICE["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    serve = SERVICES["serve"]["environment"]
    assert serve["NEO4J_PASSWORD"].startswith("${NEO4J_PASSWORD:?")
    assert serve["AUTHCLUST_TOKEN"] == "${AUTHCLUST_TOKEN:-}"


def test_every_variable_names_a_setting_that_neo4j_knows(server):
    # The image reads `_` as a dot and `__` as an underscore. An unknown setting stops Neo4j.
    names = {
        re.sub("__?", lambda run: "." if run[0] == "_" else "_", variable.removeprefix("NEO4J_"))
        for variable in SERVICE["environment"].keys() - {"NEO4J_AUTH"}
    }
    auth = (server.username, local.password())
    with neo4j.GraphDatabase.driver(server.bolt_uri, auth=auth) as driver:
        known = {record["name"] for record in driver.execute_query("SHOW SETTINGS").records}
    assert "dbms.usage_report.enabled" in names
    assert names <= known
