"""Takes the steps of the cases on standard input, and prints what the client sees.

A client is a class. Its constructor connects, and it has close(), a method for each of its verbs,
and error(), which gives the text of one of its Error exceptions.
"""

import itertools
import json
import re
import sys
import threading
from contextlib import contextmanager
from urllib.parse import quote

FETCH_SIZE = 7


def main(client_class):
    job = json.load(sys.stdin)
    for case in job["cases"]:
        print("==", case["name"])
        client = client_class(host="127.0.0.1", **job["endpoint"])
        for step in case["steps"]:
            arguments = [part for part in (step["text"], step["values"]) if part]
            try:
                getattr(client, step["verb"].lower())(*arguments)
            except client.Error as e:
                print("error", client.error(e))
        client.close()


def show(rows):
    for row in rows:
        print([bytes(cell) if isinstance(cell, memoryview) else cell for cell in row])


def show_cursor(cursor):
    """Prints the columns and rows of a DB-API cursor, or its count."""
    if cursor.description is None:
        print("count", cursor.rowcount)
    else:
        print([(column[0], column[1]) for column in cursor.description])
        show(cursor.fetchall())


def show_pages(cursor):
    while rows := cursor.fetchmany(FETCH_SIZE):
        show(rows)


def show_arrow(table):
    print([(field.name, str(field.type)) for field in table.schema])
    show(row.values() for row in table.to_pylist())


def postgres_url(host, port, database, user, password, driver=""):
    return f"postgresql{driver}://{user}:{quote(password)}@{host}:{port}/{database}"


def marks(sql, style):
    """Writes each ? in another style, where {} stands for its number."""
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: style.format(next(numbers)), sql)


@contextmanager
def cancelling(cancel):
    """Calls cancel again and again, since one that comes before the statement does nothing."""
    ended = threading.Event()

    def repeat():
        while not ended.wait(0.1):
            cancel()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
