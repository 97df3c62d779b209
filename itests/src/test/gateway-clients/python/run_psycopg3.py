import psycopg

import runner


class Psycopg3:
    Error = psycopg.Error

    def __init__(self, database, **endpoint):
        self.connection = psycopg.connect(dbname=database, autocommit=True, **endpoint)
        self.close = self.connection.close

    def error(self, e):
        return f"{e.sqlstate} {e}"

    def execute(self, sql, values=None, **options):
        cursor = self.connection.execute(sql, values, **options)
        runner.show_cursor(cursor)
        while cursor.nextset():
            runner.show_cursor(cursor)

    query = script = execute

    def bind(self, sql, runs):
        for values in runs:
            self.execute(runner.marks(sql, "%s"), values)

    def binary(self, sql):
        self.execute(sql, binary=True)

    def batch(self, sql, runs):
        with self.connection.pipeline():
            cursors = [self.connection.execute(runner.marks(sql, "%s"), values) for values in runs]
        for cursor in cursors:
            runner.show_cursor(cursor)

    def fetch(self, sql):
        with self.connection.transaction(), self.connection.cursor("pages", binary=True) as cursor:
            cursor.execute(sql)
            runner.show_pages(cursor)

    def copy(self, sql):
        with self.connection.cursor() as cursor:
            with cursor.copy(sql) as messages:
                runner.show([message] for message in messages)
            print("count", cursor.rowcount)

    def cancel(self, sql):
        with runner.cancelling(self.connection.cancel):
            self.execute(sql)


runner.main(Psycopg3)
