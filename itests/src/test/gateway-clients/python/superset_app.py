"""Superset, with its own database in SUPERSET_HOME. The first use sets that up.

Its log, and any traceback of ours, go to the file "log" there.
"""

import contextlib
import fcntl
import os
import pathlib
import sys

import runner

HOME = pathlib.Path(os.environ["SUPERSET_HOME"])
ADMIN = {"username": "admin", "password": "admin"}
CONFIG = """
SECRET_KEY = "only for tests"
WTF_CSRF_ENABLED = False
TALISMAN_ENABLED = False
RATELIMIT_ENABLED = False
FEATURE_FLAGS = {"ESTIMATE_QUERY_COST": True}
"""


def create_app():
    # The database is SQLite's, so processes take turns. The lock lasts until this one ends.
    fcntl.flock(os.open(HOME, os.O_RDONLY), fcntl.LOCK_EX)
    config = HOME / "config.py"
    is_new = not config.exists()
    config.write_text(CONFIG)
    os.environ["SUPERSET_CONFIG_PATH"] = str(config)
    # Its log would end up among the lines that are compared.
    sys.stderr = open(HOME / "log", "a", buffering=1)
    with contextlib.redirect_stdout(sys.stderr):
        import flask_migrate
        from superset.app import create_app as create

        app = create()
        if is_new:
            with app.app_context():
                flask_migrate.upgrade()
                app.appbuilder.add_permissions(update_perms=True)
                security = app.appbuilder.sm
                security.sync_role_definitions()
                role = security.find_role("Admin")
                security.add_user(first_name="A", last_name="A", email="a@a", role=role, **ADMIN)
    return app


def add_database(api, name, **endpoint):
    """Does what the form "Connect a database" does, and returns the ID."""
    answer = api.post(
        "/api/v1/database/",
        json={
            "database_name": name,
            "sqlalchemy_uri": runner.postgres_url(**endpoint),
            "extra": '{"cost_estimate_enabled": true}',
        },
    )
    assert answer.status_code == 201, answer.text
    return answer.json["id"]


def logged_in(app):
    api = app.test_client()
    api.post("/login/", data=ADMIN)
    return api
